<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Arrays\Field;
use Flow\ETL\Functions\Arrays\Unpack;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Planning\Logical\ColumnNodes;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Schema;

/**
 * A `withColumn()` of `unpack()`, which gives a column `<prefix>.<field>` for each declared field.
 *
 * @internal
 */
final class UnpackColumn implements Node
{
    public function __construct(
        private readonly string $prefix,
        public readonly Unpack $function,
    ) {}

    /** @return list<string> the columns that it adds or replaces */
    public function changes(): array
    {
        return ColumnNodes::names($this->prefix, $this->function);
    }

    public function details(): array
    {
        return [
            "Column: {$this->prefix} = " . Expressions::print($this->function),
            'Changes columns: ' . implode(', ', $this->changes()),
        ];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        $names = $this->changes();
        $temporary = Temporary::name(Expressions::print($this->function), [...$input->names(), ...$names]);
        $step = new ScalarFunctionTransformer($input, $temporary, $this->function);
        $steps = [$step];

        foreach ($names as $position => $name) {
            $value = new Field(new ColumnReference($temporary), $position);
            $step = new ScalarFunctionTransformer($step->output(), $name, $value);
            $steps[] = $step;
        }

        return [...$steps, Projection::drop($step->output(), [$temporary])];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [
            ...array_intersect($wanted, $input->names()),
            ...(Expressions::columns($this->function) ?? $input->names()),
        ];
    }
}
