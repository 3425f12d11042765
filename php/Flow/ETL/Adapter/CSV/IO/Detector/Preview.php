<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

use Flow\ETL\Adapter\CSV\IO\Cells\CellKind;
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

    public static function of(Head $head, Dialect $dialect, bool $findTitles, int $limit = self::RECORDS): self
    {
        $parser = new RecordParser($dialect);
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

        $titles = $findTitles ? self::countTitles($records, $starts) : 0;

        return new self($dialect, array_slice($records, $titles), $starts[$titles] ?? $position, $titles > 0);
    }

    public function width(): int
    {
        return count($this->records[0]->cells ?? []);
    }

    /** The share of records that are well-formed and as wide as the first. */
    public function agreement(): float
    {
        $width = $this->width();
        $agreeing = array_filter($this->records, static fn(Record $record): bool => self::fits($record, $width));

        return count($agreeing) / (float) max(count($this->records), 1);
    }

    private static function fits(Record $record, int $width): bool
    {
        return (
            $record->malformedCell === null
            && count($record->cells) >= $width
            && implode('', array_slice($record->cells, $width)) === ''
        );
    }

    /**
     * A title fills only its first cell. So does the start of a one-column file, so titles count only above
     * a row of names that is set apart by a blank line or has a column of numbers or dates beneath it.
     *
     * @param list<Record> $records
     * @param list<int> $starts
     */
    private static function countTitles(array $records, array $starts): int
    {
        $titles = 0;

        while (isset($records[$titles]) && implode('', array_slice($records[$titles]->cells, 1)) === '') {
            $titles++;
        }

        $names = $records[$titles]->cells ?? [];
        $rows = array_slice($records, $titles + 1);

        if ($titles === 0 || $rows === []) {
            return 0;
        }

        foreach ($rows as $row) {
            if (!self::fits($row, count($names))) {
                return 0;
            }
        }

        $isSetApart = $starts[$titles] > $records[$titles - 1]->end;
        $nameKinds = array_keys(CellKind::examples($names));

        if ($isSetApart) {
            return in_array(CellKind::Text->value, $nameKinds, true) ? $titles : 0;
        }

        foreach ($names as $name) {
            if ((CellKind::of($name) ?? CellKind::Text) !== CellKind::Text) {
                return 0;
            }
        }

        return self::hasTypedColumn($names, $rows) ? $titles : 0;
    }

    /**
     * @param list<string> $names
     * @param list<Record> $rows
     */
    private static function hasTypedColumn(array $names, array $rows): bool
    {
        foreach ($names as $position => $name) {
            $examples = CellKind::examples(array_map(static fn(Record $row): string => $row->cells[$position], $rows));

            if ($name !== '' && $examples !== [] && !isset($examples[CellKind::Text->value])) {
                return true;
            }
        }

        return false;
    }
}
