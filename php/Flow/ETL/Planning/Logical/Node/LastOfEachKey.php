<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Aggregate\Last;
use Flow\ETL\Functions\Arrays\Field;
use Flow\ETL\Functions\Arrays\Items;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Operators\Processor\SortProcessor;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Schema;

/**
 * `dropDuplicates(keep: 'last')`. Rows are numbered and packed, each group keeps its last, and the numbers put those back
 * in input order. So it holds one row for each key.
 *
 * @internal
 */
final class LastOfEachKey implements Node
{
    /** @param non-empty-list<string> $columns */
    public function __construct(
        private readonly array $columns,
        private readonly Budget $budget,
    ) {}

    public function details(): array
    {
        return ['Distinct on: ' . implode(', ', $this->columns)];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        array_map($input->indexOf(...), $this->columns);
        $number = Temporary::name('row number', $input->names());
        $row = Temporary::name('row', $input->names());

        $steps = (new NumberRows($number))->steps($input, $afterWrite);
        $output = static function () use (&$steps): Schema {
            return $steps[count($steps) - 1]->output();
        };
        $names = $output()->names();
        $steps[] = new ScalarFunctionTransformer(
            $output(),
            $row,
            Items::structure(array_map(ColumnReference::of(...), $names)),
        );

        $keys = array_map(ColumnReference::of(...), array_values(array_unique($this->columns)));
        $group = new Aggregate($keys, [new Last(new ColumnReference($row, $row))], $this->budget);
        array_push($steps, ...$group->steps($output(), $afterWrite));
        $steps[] = Projection::prune($output(), [$row]);

        $field = static fn(string $name): Field => new Field(
            new ColumnReference($row),
            (int) array_search($name, $names, true),
        );

        foreach ($input->all() as $definition) {
            $steps[] = new ScalarFunctionTransformer($output(), $definition, $field($definition->name()));
        }

        $steps[] = new ScalarFunctionTransformer($output(), $row, $field($number));
        $steps[] = new SortProcessor($output(), [(new ColumnReference($row))->asc()], clone $this->budget);

        return [...$steps, Projection::drop($output(), [$row])];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [...$wanted, ...$this->columns];
    }
}
