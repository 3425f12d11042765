<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Loader;

use Flow\ETL\Adapter\XML\IO\Loader\XMLWriter\StringXMLWriter;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Format\DecliningSink;
use Flow\ETL\IO\Format\NameGuard;
use Flow\ETL\IO\Format\TextFileLoader;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Native\Shape;
use UnexpectedValueException;

/** Writes an element for each row, on a line of its own, inside one root. */
final class XMLLoader extends TextFileLoader implements DecliningSink
{
    private WriteOptions $options;

    private int $rowsLoaded = 0;

    /** @param string|Path|resource $path */
    public function __construct(
        mixed $path,
        private readonly XMLWriter $xmlWriter = new StringXMLWriter(),
        Filesystem $filesystem = new NativeLocalFilesystem(),
    ) {
        parent::__construct($path, $filesystem);
        NameGuard::check($this->path, 'XML', 'xml');
        $this->options = new WriteOptions();
    }

    /** A column or a field whose name starts with this becomes an attribute. With `''`, none does. */
    public function withAttributePrefix(string $attributePrefix): self
    {
        return $this->set(attributePrefix: $attributePrefix);
    }

    public function withDateFormat(string $dateFormat): self
    {
        return $this->set(dateFormat: $dateFormat);
    }

    public function withDateTimeFormat(string $dateTimeFormat): self
    {
        return $this->set(dateTimeFormat: $dateTimeFormat);
    }

    public function withListElementName(string $listElementName): self
    {
        return $this->set(item: $listElementName);
    }

    public function withMapElementKeyName(string $mapElementKeyName): self
    {
        return $this->set(key: $mapElementKeyName);
    }

    public function withMapElementName(string $mapElementName): self
    {
        return $this->set(entry: $mapElementName);
    }

    public function withMapElementValueName(string $mapElementValueName): self
    {
        return $this->set(value: $mapElementValueName);
    }

    /** @param array<string, string> $rootAttributes such as the `xmlns:g` that a column `g:id` needs */
    public function withRootAttributes(array $rootAttributes): self
    {
        return array_filter($rootAttributes, Template::isWritable(...)) === $rootAttributes
            ? $this->set(rootAttributes: $rootAttributes)
            : throw new InvalidArgumentException(
                'The attributes of the root must be UTF-8, with no control characters.',
            );
    }

    public function withRootElementName(string $rootElementName): self
    {
        return $this->set(root: $rootElementName);
    }

    public function withRowElementName(string $rowElementName): self
    {
        return $this->set(row: $rowElementName);
    }

    /** @param array<string, string> $xmlAttributes the declaration's `version`, `encoding` and `standalone` */
    public function withXMLAttributes(array $xmlAttributes): self
    {
        $allowed = ['version' => '/^1\.\d$/D', 'encoding' => '/^UTF-8$/Di', 'standalone' => '/^(?:yes|no)$/D'];

        foreach ($xmlAttributes as $name => $value) {
            if (!isset($allowed[$name]) || preg_match($allowed[$name], $value) !== 1) {
                throw new InvalidArgumentException(
                    "Cannot declare {$name}=\"{$value}\". The declaration has a version, the encoding UTF-8, and "
                    . 'standalone as yes or no. Give other attributes to withRootAttributes().',
                );
            }
        }

        $given = $xmlAttributes + ['version' => '1.0'];

        // XML fixes their order.
        return $this->set(declaration: array_replace(array_intersect_key($allowed, $given), $given));
    }

    /** @internal */
    public function bind(Schema $schema): WriteLayout
    {
        $layout = parent::bind($schema);

        if ($this->options->key === $this->options->value) {
            throw new InvalidArgumentException(
                "The keys and the values of maps cannot both be \"{$this->options->key}\".",
            );
        }

        // A bad name stops the run before anything is read.
        $this->encoder($layout->body);

        return $layout;
    }

    /** @internal */
    public function begin(Schema $schema, Resources $resources = new Resources()): void
    {
        parent::begin($schema, $resources);
        $this->rowsLoaded = 0;
    }

    public function load(Rows $rows, Backend $backend): void
    {
        try {
            parent::load($rows, $backend);
        } catch (UnexpectedValueException $refusal) {
            // The rows went to their files in pieces, which does not tell the first bad one.
            $layout = $this->bind($rows->schema());
            $columns = array_map($rows->columnAt(...), $layout->bodyIndexes);
            $this->encodeDeclined(Rows::of($layout->body, $columns, $rows->count()), $this->rowsLoaded);

            throw $refusal;
        }

        $this->rowsLoaded += $rows->count();
    }

    /** @internal */
    public function encodeDeclined(Rows $body, int $firstRow): string
    {
        try {
            return (new XMLEncoder($body->schema(), $this->options, new StringXMLWriter()))->encode($body);
        } catch (UnexpectedValueException $refusal) {
            throw new RuntimeException(sprintf(
                'Cannot write "%s", row %d, to "%s": XML holds only UTF-8, with no control characters but tabs and line breaks. '
                . 'Read the source with withEncoding(), or take such characters out with regexReplace().',
                $refusal->getMessage(),
                $firstRow + (int) $refusal->getCode(),
                $this->uri(),
            ));
        }
    }

    /**
     * @internal
     *
     * @return array{xml: !Shape::XmlLoader}|string
     */
    public function nativeFormat(WriteLayout $layout): array|string
    {
        $encoder = $this->encoder($layout->body);

        try {
            $row = $encoder->row->description();
        } catch (NoKernel $refusal) {
            return $refusal->getMessage();
        }

        return match (true) {
            !$this->xmlWriter instanceof StringXMLWriter => 'another XMLWriter runs in PHP',
            $row === null => 'a column of XML needs the PHP writer',
            default => ['xml' => ['row' => $row, 'header' => $encoder->header(), 'footer' => $encoder->footer()]],
        };
    }

    protected function encoder(Schema $body): XMLEncoder
    {
        return new XMLEncoder($body, $this->options, $this->xmlWriter);
    }

    private function set(mixed ...$changes): self
    {
        $this->options = $this->options->with(...$changes);

        return $this;
    }
}
