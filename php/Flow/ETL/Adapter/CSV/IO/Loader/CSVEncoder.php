<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Loader;

use Flow\ETL\IO\Format\TextEncoder;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Text\CellText;

/** @internal Turns rows into CSV lines, a column at a time. */
final readonly class CSVEncoder implements TextEncoder
{
    private Quoting $quoting;

    public function __construct(
        Schema $schema,
        private WriteOptions $options,
    ) {
        $this->quoting = new Quoting($schema, $options);
    }

    public function header(): string
    {
        return $this->quoting->header();
    }

    public function encode(Rows $body): string
    {
        $rows = array_fill(0, max($body->count(), 0), []);

        foreach ($body->columnList() as $column) {
            $cells = CellText::column(
                $column->type(),
                $column->physicals(),
                $this->options->dateTimeFormat,
                $this->options->dateFormat,
            );

            $kind = ColumnKind::of($column->type());

            if ($this->options->decimalComma && ($kind === ColumnKind::Float || $kind === ColumnKind::Decimal)) {
                $cells = array_map(static fn(?string $cell): ?string => $cell === null
                    ? null
                    : strtr($cell, '.', ','), $cells);
            }

            $isText = $kind === ColumnKind::String || $kind === ColumnKind::Binary;

            foreach ($this->quoting->quote($isText ? $this->quoting->disarmed($cells) : $cells) as $row => $cell) {
                $rows[$row][] = $cell;
            }
        }

        return $this->lines($rows);
    }

    /** @param array<int, array<int, null|string>> $rows */
    private function lines(array $rows): string
    {
        $separator = $this->quoting->dialect->separator;
        $newLine = $this->options->newLine;
        $text = '';

        foreach ($rows as $cells) {
            $line = \implode($separator, $cells);

            if (\strlen($line) <= (\count($cells) + 1) || $line === $this->quoting->names) {
                $line = $this->setApart($line, $cells);
            }

            $text .= $line . $newLine;
        }

        return $text;
    }

    /**
     * Respells a line that a reader would take for something else.
     *
     * A row of nulls would be skipped as blank, and a row that equals the header as a repeat, so their first cell gets
     * quotes. A space after the quotes tells empty text among nulls from such a row of nulls.
     *
     * @param array<int, null|string> $cells
     */
    private function setApart(string $line, array $cells): string
    {
        $enclosure = $this->quoting->dialect->enclosure;
        $first = $cells[0] ?? '';
        $rest = substr($line, strlen($first));
        $isAlone = strlen($rest) < max(count($cells), 1);

        if ($line !== $this->quoting->names && !($isAlone && ($first === '' || $first === $enclosure . $enclosure))) {
            return $line;
        }

        return match (true) {
            !str_starts_with($first, $enclosure) => $enclosure . $first . $enclosure . $rest,
            $this->quoting->dialect->allowsPadding() => "{$first} {$rest}",
            default => $line . $this->quoting->dialect->separator,
        };
    }
}
