<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Text\IO;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Format\NameGuard;
use Flow\ETL\IO\Format\NativeSink;
use Flow\ETL\IO\Format\TextFileLoader;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\IO\Native\Description\Zones;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Native\Shape;

/** Writes the one column of each row as a line. Null is an empty line. */
final class TextLoader extends TextFileLoader implements NativeSink
{
    private string $newLine = PHP_EOL;

    /** @param string|Path|resource $path */
    public function __construct(mixed $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        parent::__construct($path, $filesystem);
        // The lines may well be those of another text format.
        NameGuard::check($this->path, 'text', 'txt', 'csv', 'tsv', 'json', 'jsonl', 'ndjson', 'xml', 'html');
    }

    public function withNewLineSeparator(string $newLineSeparator): self
    {
        $this->newLine = $newLineSeparator;

        return $this;
    }

    /** @internal */
    public function bind(Schema $schema): WriteLayout
    {
        $layout = parent::bind($schema);
        $columns = $layout->body->all();

        if (count($columns) > 1) {
            throw new RuntimeException(sprintf(
                'Cannot write "%s" as text: a line holds one column, but the rows have %d. Choose one with select(), or join them with concat().',
                $this->uri(),
                count($columns),
            ));
        }

        if ($columns !== [] && ColumnKind::of($columns[0]->type())->isNested()) {
            throw new RuntimeException(
                "Cannot write \"{$this->uri()}\" as text: column \"{$columns[0]->name()}\" is a {$columns[0]
                    ->type()
                    ->toString()}. Cast it to a string, or use to_json_lines().",
            );
        }

        return $layout;
    }

    /** @return array{text: !Shape::TextLoader}|string */
    public function nativeFormat(WriteLayout $layout): array|string
    {
        $type = ($layout->body->all()[0] ?? null)?->type();

        return match (true) {
            $type === null => 'there are no columns',
            ColumnKind::of($type) === ColumnKind::DateTime => 'a datetime needs the PHP writer',
            default => ['text' => [
                'type' => NativeType::describe($type),
                'date_format' => Zones::format('Y-m-d', $type),
                'line_ending' => base64_encode($this->newLine),
            ]],
        };
    }

    protected function encoder(Schema $body): LineEncoder
    {
        return new LineEncoder($this->newLine);
    }
}
