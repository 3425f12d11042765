<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Cells\Markers;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\IO\Table\ColumnNames;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\IO\Table\Line;
use Flow\ETL\Values\Column\NativeType;
use Flow\Native\Rows as NativeRows;
use Flow\Native\Shape;
use Flow\Native\Sheet;
use Generator;

/**
 * One pass over the table of a sheet: first a sample, and then the rows from the first on.
 *
 * @internal
 */
final class OpenSheet
{
    private const BATCH_ROWS = 2048;

    public readonly string $name;

    private readonly Edges $edges;

    private readonly Sheet $sheet;

    /** @var ?!Shape::ExcelLine */
    private ?array $header = null;

    /** The last row above the body. */
    private int $above;

    /** @param ?list<string> $declared */
    public function __construct(
        public readonly Workbook $workbook,
        private readonly ?array $declared,
    ) {
        $options = $workbook->options;
        $this->edges = new Edges($options);
        $this->sheet = $workbook->open();
        $this->name = $this->sheet->name();
        $this->above = $options->skipRows ?? 0;
        $top = $options->header ? $this->top(Edges::TOP_ROWS) : [];

        if ($top !== []) {
            $isChosen = $options->sheet !== null || $options->skipRows !== null || $declared !== null;
            $cover = $isChosen ? null : Cover::fault($workbook, $this->name, $top);

            if ($cover !== null) {
                throw $this->badRow($top[0]['number'], array_values($top[0]['cells']), $cover);
            }

            [$header, $fault] = $this->edges->header($top, $declared);
            $this->above = $fault === null ? $header->start - 1 : throw $this->refusal($header, $fault);
            $this->header = $this->top(1)[0];
            $this->above = $header->start + ($options->skipRowsAfterHeader ?? 0);
        }

        $workbook->read(fn() => $this->sheet->start(json_encode(
            [
                // In one column, the name may well come again as a value.
                'header' => count($this->header['cells'] ?? []) > 1 ? $this->header['number'] ?? null : null,
                'after' => $this->above,
                'held' => $this->edges->reach(),
                'missing' => ['nulls' => $options->nullValues, 'markers' => Markers::ALL],
            ],
            JSON_THROW_ON_ERROR,
        )));
    }

    /** @return array{int, int} how many rows it has tallied, none at the end, and about their bytes as text */
    public function sample(int $rows): array
    {
        $rows = min($rows, self::BATCH_ROWS);

        $this->advance($rows);

        return $this->sheet->sample($rows);
    }

    /** @return array<int, !Shape::ExcelTally> by position, for the columns that have a value in the sample */
    public function tallies(): array
    {
        /** @var array<int, !Shape::ExcelTally> */
        return json_decode($this->sheet->tallies(), true);
    }

    /**
     * A column with no name counts once it has a value, here or in another file. Without a header, so do all before it.
     *
     * @param list<string> $known the columns of the source
     */
    public function table(array $known = []): SheetTable
    {
        $named = $this->header['cells'] ?? [];
        $unnamed = array_map(
            static fn(string $name): int => (int) substr($name, 1),
            array_filter($known, static fn(string $name): bool => preg_match('/^e\d{2,5}$/D', $name) === 1),
        );
        $used = $named + $this->tallies();
        $used += $used === [] ? [] : array_flip(array_diff($unnamed, array_keys(array_intersect($named, $known))));
        $names = ColumnNames::of(array_values(array_replace(
            array_fill(0, max(0, max([-1, ...array_keys($used)]) + 1), ''),
            $named,
        )));

        return new SheetTable(
            $this->workbook->file->path,
            $this->header === null ? $names : array_intersect_key($names, $used),
        );
    }

    /**
     * @param !Shape::ExcelTable $table
     * @return Generator<int, array{NativeRows, array<int, !Shape::ExcelDoubt>}>
     */
    public function batches(array $table): Generator
    {
        $description = json_encode($table, JSON_THROW_ON_ERROR, NativeType::JSON_DEPTH);

        if (!$this->sheet->rewind($description)) {
            yield from (new self($this->workbook, $this->declared))->batches($table);

            return;
        }

        $this->advance(self::BATCH_ROWS);

        while (($batch = $this->sheet->read(self::BATCH_ROWS)) !== null) {
            Headroom::require(strlen($batch[1]), 8);
            /** @var array<int, !Shape::ExcelDoubt> $doubts */
            $doubts = json_decode($batch[1], true);

            yield [$batch[0], $doubts];

            $this->advance(self::BATCH_ROWS);
        }
    }

    /** @param list<string> $cells */
    public function badRow(int $number, array $cells, Fault $fault): CorruptedRecordException
    {
        return new CorruptedRecordException(
            $this->workbook->file->path,
            $number,
            $number,
            'in sheet ' . Fault::show($this->name) . ", {$fault->reason}",
            implode("\t", $cells),
            $cells,
            $fault->waysOut,
        );
    }

    private function refusal(Line $line, Fault $fault): CorruptedRecordException
    {
        return $this->badRow($line->start, $line->record->cells, $fault);
    }

    /** Reads ahead, and settles where the table ends once that is in sight. */
    private function advance(int $rows): void
    {
        $last = $this->workbook->read(fn(): ?string => $this->sheet->advance($rows));

        if ($last !== null) {
            [$line, $fault] = $this->edges->footer(self::lines($last), $this->header, $this->above) ?? [null, null];

            if ($line !== null && $fault !== null) {
                throw $this->refusal($line, $fault);
            }

            $this->sheet->endBefore($line->start ?? 0xFFFF_FFFF);
        }
    }

    /** @return list<!Shape::ExcelLine> */
    private function top(int $count): array
    {
        return self::lines($this->workbook->read(fn(): string => $this->sheet->top($this->above, $count)));
    }

    /** @return list<!Shape::ExcelLine> */
    private static function lines(string $json): array
    {
        Headroom::require(strlen($json), 16);

        /** @var list<!Shape::ExcelLine> */
        return json_decode($json, true);
    }
}
