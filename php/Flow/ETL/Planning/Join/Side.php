<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Join;

use Flow\ETL\Functions\Choice\MatchCondition;
use Flow\ETL\Functions\Choice\When;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\TypeMerger;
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

    /** @var list<ScalarFunction> those that have a column of their own */
    private array $operands = [];

    public function __construct(
        public Schema $schema,
    ) {}

    /** The type in which two columns have equal bytes for equal values. */
    public static function comparedAs(ColumnReference $left, ColumnReference $right): Type
    {
        [$first, $second] = array_map(Expressions::type(...), Coercion::forComparison($left, $right, ordering: false));

        // A comparison lets scales differ, but equal keys have to be equal bytes.
        return $first instanceof DecimalType && $second instanceof DecimalType
            ? TypeMerger::common($first, $second) ?? new DecimalType(DecimalType::MAX_PRECISION, max(
                $first->scale,
                $second->scale,
            ))
            : $first;
    }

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

    /**
     * @param array<array-key, string> $names this side's name for each column that the operand calls otherwise
     * @return string the column that holds the operand
     */
    public function holding(ScalarFunction $operand, array $names = []): string
    {
        if ($operand instanceof ColumnReference) {
            return $names[$operand->column] ?? $operand->column;
        }

        array_push($this->operands, ...in_array($operand, $this->operands, true) ? [] : [$operand]);
        $number = (int) array_search($operand, $this->operands, true) + 1;
        $position = $this->computed("operand {$number} of a join", Expressions::renamed($operand, $names));

        return $this->schema->names()[$position];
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
