<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Loader;

use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\IO\Loader\TextEncoder;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Text\CellText;

/** @internal Turns rows into CSV lines, a column at a time. It quotes the cells that fputcsv() would. */
final readonly class CSVEncoder implements TextEncoder
{
    /** What starts a formula, also in full width or after blanks. A signed number is left as it is. */
    private const FORMULA = '/^(?![+-]\d++(?:[.,]\d++)?(?:e[+-]\d++)?$)(?=[\t\r\n]|[\x00-\x20]*+(?:[=+@-]|＝|＋|－|＠))/D';

    private Dialect $dialect;

    public function __construct(
        private Schema $schema,
        private WriteOptions $options,
    ) {
        $this->dialect = $options->dialect();
    }

    public function header(): string
    {
        $mark = $this->options->forSpreadsheets ? "\u{FEFF}" : '';

        return $mark . ($this->options->header ? $this->lines([$this->quote($this->schema->names())]) : '');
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

            foreach ($this->quote($cells) as $row => $cell) {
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

            // Readers skip a line of separators alone, but not one that starts with a quoted empty cell.
            if (\strlen($line) < \count($cells) || $line === '') {
                $text .= $this->dialect->enclosure . $this->dialect->enclosure;
            }

            $text .= $line . $newLine;
        }

        return $text;
    }

    /**
     * @param list<null|string> $cells
     * @return list<null|string>
     */
    private static function withoutFormulas(array $cells): array
    {
        return array_map(static fn(?string $cell): ?string => $cell !== null && \preg_match(self::FORMULA, $cell) !== 0
            ? "'{$cell}"
            : $cell, $cells);
    }

    /**
     * @param list<null|string> $cells
     * @return array<int, null|string>
     */
    private function quote(array $cells): array
    {
        $enclosure = $this->dialect->enclosure;
        $escape = $this->dialect->escape;
        $special = preg_quote($this->dialect->separator . $enclosure . ($escape ?? ''), '/');

        if ($this->options->forSpreadsheets) {
            $cells = self::withoutFormulas($cells);
            // The spreadsheet may split lines at another separator than ours.
            $special .= ',;';
        }

        $needsQuotes = "/[{$special}\\n\\r\\t ]/";

        if (preg_match($needsQuotes, implode('', $cells)) === 0) {
            return $cells;
        }

        $doubling = [$enclosure => $enclosure . $enclosure];

        if ($escape !== null) {
            $doubling[$escape . $enclosure] = $escape . $enclosure;
        }

        foreach ($cells as $row => $cell) {
            if ($cell !== null && \preg_match($needsQuotes, $cell) === 1) {
                $cells[$row] = $enclosure . \strtr($cell, $doubling) . $enclosure;
            }
        }

        return $cells;
    }
}
