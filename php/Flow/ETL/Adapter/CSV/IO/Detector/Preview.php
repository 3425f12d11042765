<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Cells\Evidence;
use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\Adapter\CSV\IO\Records\Record;
use Flow\ETL\Adapter\CSV\IO\Records\RecordParser;

/** @internal The first records of a file, as one dialect reads them. */
final readonly class Preview
{
    public const RECORDS = 12;

    /**
     * @param list<Record> $records the table's first records, without blank ones and titles
     * @param int $start where the first of them starts
     */
    private function __construct(
        public Dialect $dialect,
        public array $records,
        public int $start,
        public bool $hasTitles,
    ) {}

    public static function of(
        Head $head,
        Dialect $dialect,
        bool $findTitles,
        int $maxColumns,
        int $limit = self::RECORDS,
    ): self {
        $parser = new RecordParser($dialect, $maxColumns);
        $position = $head->start;
        $records = [];
        $starts = [];

        while (count($records) < $limit && $position < strlen($head->text)) {
            $record = $parser->parse($head->text, $position, $head->isWholeFile);

            if ($record === null) {
                break;
            }

            if ($record->cells !== [] && strspn($head->text, " \t\r\n", $position) < ($record->end - $position)) {
                $records[] = $record;
                $starts[] = $position;
            }

            $position = $record->end;
        }

        $titles = $findTitles ? TitleSearch::count($records, $starts) : 0;

        return new self($dialect, array_slice($records, $titles), $starts[$titles] ?? $position, $titles > 0);
    }

    public function width(): int
    {
        return $this->records === [] ? 0 : count($this->records[0]->cells);
    }

    /** Whether it reads `1,5;2,5` as three cells, which no header is there to contradict. */
    public function cutsDecimals(): bool
    {
        $first = implode("\n", $this->records[0]->cells);

        return (
            $this->dialect->separator === ','
            && strpbrk($first, ";\t|") !== false
            && preg_match('/(?<!\d)\n|\n(?!\d)/', $first) === 0
        );
    }

    /**
     * Whether it has one name over lines that are each a number, and cuts these at their decimal commas.
     *
     * @param list<string> $nullValues
     */
    public function isColumnOfDecimalCommas(array $nullValues): bool
    {
        if ($this->width() !== 1 || $this->dialect->separator !== ',') {
            return false;
        }

        $rows = array_slice($this->records, 1);
        $cut = count(array_filter($rows, static fn(Record $row): bool => !$row->fits(1)));
        $lines = array_map(static fn(Record $row): string => implode(',', $row->cells), $rows);

        // A single such line among others may as well be a record with a cell too many.
        return (
            $cut >= min(count($rows), 2)
            && (new Evidence($nullValues))->add($lines)->regionalNumber()?->decimalSeparator === ','
        );
    }

    /** The share of records that are well-formed and as wide as the first. */
    public function agreement(): float
    {
        $width = $this->width();
        $agreeing = array_filter($this->records, static fn(Record $record): bool => $record->fits($width));

        return count($agreeing) / (float) max(count($this->records), 1);
    }
}
