<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Extractor;

use Flow\ETL\IO\Inference\SampleBudget;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\Table\ColumnUnion;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/** @internal Spends one sampling budget on a source's first workbooks, and tells what they hold. */
final class Sniffer
{
    public readonly SampleBudget $budget;

    /** Whether the sample holds all the rows of the sheets that were added. */
    public bool $isComplete = true;

    /** @var array<array-key, ColumnTally> by name */
    private array $columns = [];

    public function __construct(
        private readonly SchemaInference $inference,
        private readonly ColumnUnion $union,
    ) {
        $this->budget = new SampleBudget($inference);
    }

    public function add(OpenSheet $sheet): void
    {
        $budget = $this->budget;
        // Without a budget of their own, late columns would be typed by few rows or none.
        $isNew = array_diff($sheet->table()->header, $this->names()) !== [];
        [$rowsBefore, $bytesBefore, $rows] = $isNew ? [$budget->rows, $budget->bytes, 1] : [0, 0, 1];
        $first = $budget->rows;

        while ($rows > 0 && $budget->hasRoom($rowsBefore, $bytesBefore)) {
            $wanted = $this->inference->sampleSize - ($budget->rows - $rowsBefore);
            [$rows, $bytes] = $sheet->sample($wanted > 0 ? $wanted : PHP_INT_MAX);
            $budget->rows += $rows;
            $budget->bytes += $bytes;
        }

        $budget->filesWithRows += (int) ($rows > 0 || $budget->rows > $first);
        $this->isComplete = $this->isComplete && $rows === 0;
        [$table, $tallies] = [$sheet->table(), $sheet->tallies()];

        // A file that does not belong is refused when it is read, because a filter may yet prune it.
        foreach ($this->union->obstacle($table, $this->names()) === null ? $table->names : [] as $position => $name) {
            $this->columns[$name] ??= new ColumnTally();
            $this->columns[$name]->add($tallies[$position] ?? ['kinds' => [], 'widths' => []]);
        }
    }

    /**
     * Throws if the sheet does not belong with those that were added, or brings another column.
     *
     * @param list<string> $constants the columns that the path gives
     */
    public function check(SheetTable $table, array $constants): void
    {
        $this->union->check($table, $this->names(), $constants);
    }

    /** @return list<string> */
    private function names(): array
    {
        return array_map(strval(...), array_keys($this->columns));
    }

    public function schema(bool $allowsRejects): Schema
    {
        return new Schema(...array_map(
            fn(string $name): Definition => new Definition(
                $name,
                $this->columns[$name]->type($this->inference, $allowsRejects),
                true,
            ),
            $this->names(),
        ));
    }

    /** @return list<string> the columns that are text only for want of a value */
    public function untyped(): array
    {
        return array_values(array_filter(
            $this->inference->allStrings ? [] : $this->names(),
            fn(string $name): bool => $this->columns[$name]->isEmpty(),
        ));
    }
}
