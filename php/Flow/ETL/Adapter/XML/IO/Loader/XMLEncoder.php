<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Loader;

use Flow\ETL\Adapter\XML\IO\Loader\XMLWriter\StringXMLWriter;
use Flow\ETL\IO\Format\FramedEncoder;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\StructureType;
use UnexpectedValueException;

/** @internal Rows as the lines of an XML document. */
final readonly class XMLEncoder implements FramedEncoder
{
    public Template $row;

    public function __construct(
        Schema $body,
        private WriteOptions $options,
        private XMLWriter $writer,
    ) {
        $prefixes = Template::declared(array_keys($options->rootAttributes));

        foreach ([$options->root, ...array_keys($options->rootAttributes)] as $name) {
            Template::checkName($name, $prefixes);
        }

        $fields = array_map(static fn(Definition $column): Type => $column->type(), $body->definitions());
        $this->row = new Template($options->row, new StructureType([]), $options, $prefixes, fields: $fields);
    }

    /** @throws UnexpectedValueException with the name of the field, and the row as its code */
    public function encode(Rows $body): string
    {
        $columns = array_map(static fn(Column $column): array => $column->physicals(), $body->columnList());
        $text = '';

        for ($row = 0, $count = $body->count(); $row < $count; $row++) {
            try {
                $node = $this->row->node(array_column($columns, $row));
            } catch (UnexpectedValueException $refusal) {
                throw new UnexpectedValueException($refusal->getMessage(), $row);
            }

            $text .= $this->writer->write($node) . "\n";
        }

        return $text;
    }

    public function header(): string
    {
        $writer = new StringXMLWriter();
        $declaration = $writer->write(new XMLNode('?xml', attributes: $this->options->declaration));
        $root = $writer->write(new XMLNode($this->options->root, attributes: $this->options->rootAttributes));

        return explode('></', $declaration)[0] . "?>\n" . explode('</', $root)[0] . "\n";
    }

    public function footer(): string
    {
        return "</{$this->options->root}>";
    }

    public function separator(): string
    {
        return '';
    }
}
