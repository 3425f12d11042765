<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Records\Fault;

/** @internal Refuses a header that may be data, a row of headings, or the first of two. */
final readonly class HeaderCheck
{
    /** What is a unit by its form alone. */
    private const UNIT = '/^(?:\[.*\]|\(.*\)|°.{0,2}|[%$]|€|£|-{3,})$/D';

    /** @param list<Line> $rows */
    public function __construct(
        private Line $header,
        private array $rows,
    ) {}

    /** Its values are like those beneath them, and no cell stands out as a name. */
    public function asData(): ?Fault
    {
        $header = $this->header;
        // A writer that quotes only the header says that it is text.
        $bare = array_diff_key($header->looks(), array_diff_key(
            $header->record->quoted,
            $this->rows[0]->record->quoted ?? [],
        ));
        $values = array_filter($bare, static fn(Look $look): bool => $look !== Look::Word);
        $isLikeRows = $this->rows === []
            ? $values !== [] && $header->holdsValues()
            : array_filter(
                array_keys($values),
                fn(int $position): bool => Look::ofColumn($this->rows, $position) !== Look::Word,
            ) !== [];

        return $isLikeRows && $header->namesOver($this->rows) === [] && !self::countUp($header, array_keys($values))
            ? Fault::noHeader($header->text())
            : null;
    }

    /** It has the gaps or repeats of merged cells, and the next line has names there. */
    public function asHeadings(): ?Fault
    {
        $names = $this->rows[0] ?? null;

        foreach (count($this->rows) > 1 && $names !== null ? array_keys($names->filled) : [] as $position) {
            $heading = $this->header->filled[$position] ?? null;
            $merged = [null, $this->header->filled[$position - 1] ?? null, "Unnamed: {$position}"];

            // A blank first name is the usual way to write an index column.
            if ($position > 0 && in_array($heading, $merged, true) && $names->fitsUnder($this->header)) {
                return $names->holdsValues()
                || count($names->looks()) < 2
                || $names->recursIn(array_slice($this->rows, 1))
                    ? null
                    : Fault::twoHeaders($names->text());
            }
        }

        return null;
    }

    /** One word over a column of numbers is data, if the rest of its line looks like a row. */
    public function overUnits(): ?Fault
    {
        [$units, $rows] = [$this->rows[0] ?? null, array_slice($this->rows, 1)];

        if (
            $units === null
            || $rows === []
            || array_filter($units->looks(), static fn(Look $look): bool => $look !== Look::Word) !== []
        ) {
            return null;
        }

        $words = $units->namesOver($rows);
        $hasGaps = count($units->filled) < count($this->header->filled);
        $areUnits =
            count(array_unique($words)) > 1 && count($rows) > 1 && !$units->recursIn($rows)
            || $words !== [] && !isset($this->header->filled[0])
            || preg_grep(self::UNIT, $words) !== []
            || count($this->header->filled) > 1
            && count($words) === count($units->looks())
            && (
                $words !== []
                || in_array('-', $units->filled, true) && $hasGaps
                || preg_grep(self::UNIT, $units->filled) !== []
            );

        return $areUnits ? Fault::secondHeader($units->text()) : null;
    }

    /**
     * It lacks declared names that one of the next two lines has. Their columns would be read as all null.
     *
     * @param list<string> $declared
     */
    public function against(array $declared): ?Fault
    {
        $missing = array_diff($declared, $this->header->filled);

        foreach (array_slice($this->rows, 0, 2) as $row) {
            if (array_intersect($missing, $row->filled) !== []) {
                return Fault::twoHeaders($row->text());
            }
        }

        return null;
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
