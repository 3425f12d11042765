<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Arrays\Items;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Operators\Transformer\ExpandTransformer;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Schema;

/**
 * Gives each row a list of the columns' names and one of their values, and expands the two side by side.
 *
 * @internal
 */
final class Unpivot implements Node
{
    /** @param list<Reference> $columns an alias takes the place of the name */
    public function __construct(
        public readonly array $columns,
        private readonly string $name,
        private readonly string $value,
    ) {
        $problem = match (true) {
            $columns === [] => 'needs at least one column',
            array_unique($this->read()) !== $this->read() => 'takes each column once',
            $name === $value => 'needs two different names for its columns',
            default => null,
        };

        if ($problem !== null) {
            throw new InvalidArgumentException(
                "unpivot() {$problem}, as in unpivot(['q1', 'q2'], 'quarter', 'sales').",
            );
        }
    }

    /** @return list<string> */
    public function adds(): array
    {
        return [$this->name, $this->value];
    }

    /** @return list<string> the columns that it adds or removes */
    public function changes(): array
    {
        return [...$this->adds(), ...$this->read()];
    }

    public function details(): array
    {
        return ['Unpivot: ' . implode(', ', $this->read()), "Changes columns: {$this->name}, {$this->value}"];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        $kept = array_values(array_diff($input->names(), $this->read()));

        foreach (['name' => $this->name, 'value' => $this->value] as $parameter => $column) {
            if (in_array($column, $kept, true)) {
                throw new InvalidArgumentException(
                    "unpivot() would add a second column \"{$column}\". Give it another with {$parameter}:, or drop that column first.",
                );
            }
        }

        $labels = array_map(static fn(Reference $column): string => $column->name(), $this->columns);
        $values = Temporary::name('values', [...$input->names(), $this->name]);

        $ofValues = new ScalarFunctionTransformer(
            $input,
            $values,
            Items::listOf('unpivot()', array_map(ColumnReference::of(...), $this->read())),
        );
        $prune = Projection::drop($ofValues->output(), $this->read());
        $ofNames = new ScalarFunctionTransformer($prune->output(), $this->name, Items::listOf('unpivot()', $labels));
        $select = Projection::select($ofNames->output(), [
            ...array_map(ColumnReference::of(...), [...$kept, $this->name]),
            new ColumnReference($values, $this->value),
        ]);

        return [
            $ofValues,
            $prune,
            $ofNames,
            $select,
            new ExpandTransformer($select->output(), [count($kept), count($kept) + 1], areEven: true),
        ];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [...array_diff($wanted, [$this->name, $this->value]), ...$this->read()];
    }

    /** @return list<string> */
    private function read(): array
    {
        return array_map(static fn(Reference $column): string => $column->to(), $this->columns);
    }
}
