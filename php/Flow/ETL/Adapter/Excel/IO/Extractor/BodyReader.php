<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Excel\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Cells\CellFault;
use Flow\ETL\Adapter\CSV\IO\Cells\DeclaredCell;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\IO\Extractor\Places;
use Flow\ETL\IO\Native\Description\Zones;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Column\RustColumn;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Column as NativeColumn;
use Flow\Native\Shape;
use Flow\Types\Exception\CastingException;
use Flow\Types\Types;
use Generator;

/**
 * Reads the rows of one sheet, and judges the cells that the extension could not convert.
 *
 * @internal
 */
final readonly class BodyReader
{
    /** @var array<array-key, int> by name */
    private array $positions;

    /**
     * @param Schema $checked the columns to convert
     * @param array<array-key, 'declared'|'untyped'> $typings by name, for the columns whose types are not inferred
     * @param bool $isClosed whether a value outside the table's columns makes a bad row
     */
    public function __construct(
        private OpenSheet $sheet,
        private SheetTable $table,
        private Schema $checked,
        private array $typings,
        private bool $isClosed,
    ) {
        $this->positions = array_flip($table->names);
    }

    /** @return Generator<int, Rows|CorruptedRecordException> in the sheet's order. Rows end with their places */
    public function read(): Generator
    {
        $schema = $this->checked->add(...Places::withinFile());

        foreach ($this->sheet->batches($this->description()) as [$batch, $doubts]) {
            $natives = $batch->columns();
            $columns = array_map(
                static fn(Definition $column, NativeColumn $native): Column => new RustColumn($column->type(), $native),
                $schema->all(),
                [...$natives, $natives[count($natives) - 1]],
            );
            [$physicals, $bad] = [[], []];

            foreach ($doubts as $index => $doubt) {
                $judged = $this->judge($doubt);

                if ($judged instanceof Fault) {
                    $bad[$index] = $judged;

                    continue;
                }

                /** @var mixed $physical */
                foreach ($judged as $column => $physical) {
                    $physicals[$column] ??= $columns[$column]->physicals();
                    $physicals[$column][$index] = $physical;
                }
            }

            foreach ($physicals as $column => $values) {
                $columns[$column] = RustColumn::of($columns[$column]->type(), array_values($values));
            }

            [$rows, $next] = [Rows::of($schema, array_values($columns), $batch->count()), 0];

            foreach ($bad + [$rows->count() => null] as $index => $fault) {
                if ($index > $next) {
                    yield $rows->slice($next, $index - $next);
                }

                if ($fault !== null) {
                    ['number' => $number, 'cells' => $cells] = $doubts[$index];
                    $fields = array_replace(array_fill_keys($this->positions, ''), $cells);
                    ksort($fields);

                    yield $this->sheet->badRow($number, array_values($fields), $fault);
                }

                $next = $index + 1;
            }
        }
    }

    /** @return !Shape::ExcelTable */
    private function description(): array
    {
        $options = $this->sheet->workbook->options;

        return [
            'columns' => array_map(fn(Definition $column): array => [
                'position' => $this->positions[$column->name()] ?? null,
                'type' => NativeType::describe($column->type()),
                'zone' => Zones::of($column->type()),
                'nullable' => $column->isNullable(),
                'typing' => $this->typings[$column->name()] ?? 'inferred',
            ], $this->checked->all()),
            'known' => $this->isClosed ? array_keys($this->table->names) : null,
            'last' => $options->missingColumnsAsNull ? null : array_key_last($this->table->names),
            'empty_is_null' => $options->emptyToNull,
            'unsaved_is_null' => $options->unsavedFormulasAsNull,
            'has_blank_rows' => count($this->positions) === 1,
        ];
    }

    /**
     * @param !Shape::ExcelDoubt $doubt
     * @return Fault|array<int, mixed> or the values of its misfits, by column
     */
    private function judge(array $doubt): Fault|array
    {
        $columns = $this->checked->all();
        $text = fn(int $column): string => $doubt['cells'][$this->positions[$columns[$column]->name()] ?? -1] ?? '';
        $stray = $doubt['stray'] ?? null;
        $fault = match (true) {
            $stray !== null => SheetFault::stray($stray, $doubt['cells'][$stray]),
            $doubt['is_short'] => SheetFault::short(),
            $doubt['unsaved'] !== [] => SheetFault::unsaved($columns[$doubt['unsaved'][0]]),
            $doubt['nulls'] !== [] => CellFault::missingValue($columns[$doubt['nulls'][0]], $text($doubt['nulls'][0])),
            default => null,
        };
        $values = [];

        foreach ($fault === null ? $doubt['misfits'] : [] as $index) {
            [$column, $cell] = [$columns[$index], $text($index)];
            $typing = $this->typings[$column->name()] ?? null;

            if ($typing !== 'declared') {
                return $typing === null
                    ? SheetFault::misfit($column, $cell, isDeclared: false)
                    : CellFault::firstValue($column, $cell);
            }

            try {
                $values[$index] = DeclaredCell::physical(Types::bare($column->type()), trim($cell));
            } catch (CastingException) {
                return SheetFault::misfit($column, $cell, isDeclared: true);
            }
        }

        return $fault ?? $values;
    }
}
