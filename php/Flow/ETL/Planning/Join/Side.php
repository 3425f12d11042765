<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Join;

use Flow\ETL\Functions\Choice\MatchCondition;
use Flow\ETL\Functions\Choice\When;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Types;

/**
 * One input of a join, and the steps that give it the extra columns that the join compares.
 *
 * @internal
 */
final class Side
{
    /** @var list<Step> */
    public array $steps = [];

    public function __construct(
        public Schema $schema,
    ) {}

    public function column(string $name): ColumnReference
    {
        return (new ColumnReference($name))->resolve($this->schema);
    }

    /** @return int the position of the column as that type, which is a new column if it has another */
    public function typed(string $name, Type $type): int
    {
        return Types::equal($this->schema->get($name)->type(), $type)
            ? $this->schema->indexOf($name)
            : $this->computed(
                "{$name} as {$type->toString()}",
                new Cast(new ColumnReference($name), $type, implicit: true),
            );
    }

    /** As `typed()`, but an integer that no float equals gives null, which matches nothing. */
    public function key(string $name, Type $type): int
    {
        if (!$type instanceof FloatType || !$this->schema->get($name)->type() instanceof IntegerType) {
            return $this->typed($name, $type);
        }

        $integer = new ColumnReference($name);
        $float = new Cast($integer, $type);
        // The last integers round up to a float that is no integer.
        $isExact = $integer->lessThan(PHP_INT_MAX - 511)->and($float->cast('integer')->equals($integer));

        return $this->computed("{$name} as an exact float", When::of([new MatchCondition($isExact, $float)], null));
    }

    private function computed(string $name, ScalarFunction $function): int
    {
        // No user's column starts with a NUL byte.
        $name = "\0{$name}";

        if (!$this->schema->has($name)) {
            $step = new ScalarFunctionTransformer($this->schema, $name, $function);
            $this->steps[] = $step;
            $this->schema = $step->output();
        }

        return $this->schema->indexOf($name);
    }
}
