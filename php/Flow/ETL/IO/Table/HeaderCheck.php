<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

/** @internal Refuses a header that may be data, a row of headings, or the first of two. */
final readonly class HeaderCheck
{
    /** What is a unit by its form alone. */
    private const UNIT = '/^(?:\[.*\]|\(.*\)|°.{0,2}|[%$]|€|£)$/D';

    /** @param list<Line> $rows */
    public function __construct(
        private Line $header,
        private array $rows,
    ) {}

    /**
     * What the user says to skip is not questioned.
     *
     * @param null|list<string> $declared names that tell a wrong header better than its looks
     * @return null|array{Line, Fault}
     */
    public function refusal(?int $skipRows, ?int $skipRowsAfterHeader, ?array $declared): ?array
    {
        if ($skipRowsAfterHeader !== null || $skipRows === 0) {
            return null;
        }

        $fault = match (true) {
            $skipRows !== null => null,
            $declared === null => $this->asData() ?? $this->asHeadings(),
            default => $this->against($declared),
        };

        if ($fault !== null) {
            return [$this->header, $fault];
        }

        $fault = $this->overTotals() ?? ($declared === null ? $this->overUnits() : null);

        return $fault === null ? null : [$this->rows[0], $fault];
    }

    /** It has values over columns of values, and no cell stands out as a name. */
    private function asData(): ?Fault
    {
        [$header, $rows] = [$this->header, $this->rows];
        $values = array_keys($header->values());
        $quoted = array_diff_key(
            $header->record->quoted,
            $rows === [] ? [] : array_intersect_key($rows[0]->record->quoted, $rows[0]->values()),
        );

        // A writer that quotes a value only in the header, with no comma to protect, says that it is a name.
        if (
            preg_grep('/,/', array_intersect_key($header->filled, $header->values(), $quoted), PREG_GREP_INVERT) !== []
        ) {
            return null;
        }

        $isOverValues = static fn(int $position): bool => $rows === []
            ? $header->holdsValues()
            : Line::lookOfColumn($rows, $position) !== Look::Word;

        return array_filter($values, $isOverValues) !== []
        && $header->namesOver($rows) === []
        && !self::countUp($header, $values)
            ? Fault::noHeader($header->text())
            : null;
    }

    /** It has the gaps or repeats of merged cells, and the next line has names there. */
    private function asHeadings(): ?Fault
    {
        [$headings, $names, $rows] = [$this->header->filled, $this->rows[0] ?? null, array_slice($this->rows, 1)];

        if ($names === null || $rows === [] || !$names->fitsUnder($this->header)) {
            return null;
        }

        // A blank first name is the usual way to write an index column.
        $merged = array_filter(
            array_keys($names->filled),
            static fn(int $position): bool => $position > 0
            && in_array(
                $headings[$position] ?? null,
                [null, $headings[$position - 1] ?? null, "Unnamed: {$position}"],
                true,
            ),
        );

        return $merged !== [] && !$names->holdsValues() && count($names->looks()) > 1 && !$names->recursIn($rows)
            ? Fault::twoHeaders($names->text())
            : null;
    }

    /** The next line has words where the rows have values. One word is data, if the rest of its line looks like a row. */
    private function overUnits(): ?Fault
    {
        [$units, $rows] = [$this->rows[0] ?? null, array_slice($this->rows, 1)];

        if ($units === null || $rows === [] || $units->values() !== []) {
            return null;
        }

        $words = $units->namesOver($rows);
        $hasNothingElse = count($this->header->filled) > 1 && count($words) === count($units->looks());
        $areUnits = match (true) {
            $words === [] => $hasNothingElse && self::isRuler($units),
            $hasNothingElse, !isset($this->header->filled[0]), preg_grep(self::UNIT, $words) !== [] => true,
            default => count(array_unique($words)) > 1 && count($rows) > 1 && !$units->recursIn($rows),
        };

        return $areUnits ? Fault::secondHeader($units->text()) : null;
    }

    private function overTotals(): ?Fault
    {
        $rows = array_slice($this->rows, 1);

        return $rows !== [] && Totals::isLabelled($this->rows[0], $rows)
            ? Fault::totalsOnTop($this->rows[0]->text())
            : null;
    }

    /**
     * It lacks declared names that one of the next two lines has. Their columns would be read as all null.
     *
     * @param list<string> $declared
     */
    private function against(array $declared): ?Fault
    {
        $missing = array_diff($declared, $this->header->filled);

        foreach (array_slice($this->rows, 0, 2) as $row) {
            if (array_intersect($missing, $row->filled) !== []) {
                return Fault::twoHeaders($row->text());
            }
        }

        return null;
    }

    /** Dashes under the names, or for the units that a few of them lack. A full row of `-` is one of nulls. */
    private static function isRuler(Line $line): bool
    {
        $dashes = implode('', $line->filled);

        return trim($dashes, '-') === '' && strlen($dashes) !== count($line->record->cells);
    }

    /**
     * Whether the cells number their columns: from 0, or in even steps after a name, as months and sizes do.
     *
     * @param list<int> $positions
     */
    private static function countUp(Line $line, array $positions): bool
    {
        $cells = array_map(static fn(int $position): string => $line->filled[$position], $positions);
        [$first, $step] = [(int) ($cells[0] ?? 0), (int) ($cells[1] ?? 0) - (int) ($cells[0] ?? 0)];
        $series = array_map(static fn(int $index): string => (string) ($first + ($index * $step)), array_keys($cells));

        return (
            $cells === $series
            && ($first === 0 && $step === 1 || $step > 0 && count($cells) > 2 && $positions[0] > 0)
        );
    }
}
