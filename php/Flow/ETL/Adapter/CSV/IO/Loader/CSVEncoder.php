<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Loader;

use Flow\ETL\Adapter\CSV\IO\Cells\Formula;
use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\IO\Format\TextEncoder;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Text\CellText;

/** @internal Turns rows into CSV lines, a column at a time. It quotes the cells that fputcsv() would, and empty text. */
final readonly class CSVEncoder implements TextEncoder
{
    /** Without quotes, such a name could be taken for a value, or for two names. Years are usual names. */
    private const MISLEADING = '/^(?!(?:19|20)\d\d$)(?:[-+\d]|(?:true|false)$|.*[@,;|])/Di';

    /** The header line without its line break, if there is one. */
    public ?string $names;

    private Dialect $dialect;

    /** @var non-empty-string */
    private string $needsQuotes;

    public function __construct(
        Schema $schema,
        private WriteOptions $options,
    ) {
        $this->dialect = $options->dialect();
        $special = $this->dialect->separator . $this->dialect->enclosure . ($this->dialect->escape ?? '');
        $special .= $options->quotesAnySeparator($schema->count()) ? ',;|' : '';
        $this->needsQuotes = '/[' . preg_quote($special, '/') . '\n\r\t ]/';
        $this->names = $options->header ? $this->names($schema) : null;
    }

    public function header(): string
    {
        $mark = $this->options->forSpreadsheets ? "\u{FEFF}" : '';

        return $mark . ($this->names === null ? '' : $this->names . $this->options->newLine);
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
            $isText = $kind === ColumnKind::String || $kind === ColumnKind::Binary;

            foreach ($this->quote($isText ? $this->disarmed($cells) : $cells) as $row => $cell) {
                $rows[$row][] = $cell;
            }
        }

        return $this->lines($rows);
    }

    /** @param array<int, array<int, null|string>> $rows */
    private function lines(array $rows): string
    {
        $separator = $this->dialect->separator;
        $newLine = $this->options->newLine;
        $text = '';

        foreach ($rows as $cells) {
            $line = \implode($separator, $cells);

            if (\strlen($line) <= (\count($cells) + 1) || $line === $this->names) {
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
        $enclosure = $this->dialect->enclosure;
        $first = $cells[0] ?? '';
        $rest = substr($line, strlen($first));
        $isAlone = strlen($rest) < max(count($cells), 1);

        if ($line !== $this->names && !($isAlone && ($first === '' || $first === $enclosure . $enclosure))) {
            return $line;
        }

        return match (true) {
            !str_starts_with($first, $enclosure) => $enclosure . $first . $enclosure . $rest,
            $this->dialect->allowsPadding() => "{$first} {$rest}",
            default => $line . $this->dialect->separator,
        };
    }

    private function names(Schema $schema): string
    {
        $enclosure = $this->dialect->enclosure;
        $names = array_map(static fn(?string $name): string => $name !== null
            && !str_starts_with($name, $enclosure)
            && preg_match(self::MISLEADING, $name) === 1
                ? $enclosure . $name . $enclosure
                : (string) $name, $this->quote($this->disarmed($schema->names())));

        return implode($this->dialect->separator, $names);
    }

    /**
     * @param list<null|string> $cells
     * @return list<null|string>
     */
    private function disarmed(array $cells): array
    {
        return $this->options->verbatim ? $cells : Formula::disarmAll($cells);
    }

    /**
     * @param list<null|string> $cells
     * @return array<int, null|string>
     */
    private function quote(array $cells): array
    {
        $enclosure = $this->dialect->enclosure;
        $escape = $this->dialect->escape;
        $needsQuotes = $this->needsQuotes;

        if (preg_match($needsQuotes, implode('', $cells)) === 0 && !in_array('', $cells, true)) {
            return $cells;
        }

        $doubling = [$enclosure => $enclosure . $enclosure];

        if ($escape !== null) {
            $doubling[$escape . $enclosure] = $escape . $enclosure;
        }

        foreach ($cells as $row => $cell) {
            if ($cell === '' || $cell !== null && \preg_match($needsQuotes, $cell) === 1) {
                $cells[$row] = $enclosure . \strtr($cell, $doubling) . $enclosure;
            }
        }

        return $cells;
    }
}
