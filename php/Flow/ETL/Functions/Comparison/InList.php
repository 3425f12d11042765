<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Comparison;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Infix;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Kernels\Keys;
use Flow\ETL\Kernels\Ordering;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Types;

/**
 * `isIn()` against a list that differs from row to row.
 *
 * @internal
 */
final class InList extends BuiltinFunction implements Infix
{
    public function __construct(
        public readonly ScalarFunction $value,
        public readonly ScalarFunction $list,
    ) {
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        $type = Expressions::type($this->list);

        if (!$type instanceof ListType) {
            throw TypeErrors::operand('isIn()', 'an array or a list', $this->list);
        }

        $element = new ColumnReference('an element of ' . Expressions::print($this->list), type: $type->element());

        if (Coercion::wouldRound($this->value, $element)) {
            return $this;
        }

        [$value, $converted] = Coercion::forComparison($this->value, $element, ordering: false);

        return new self($value, Cast::implicit($this->list, new ListType($converted->returns())));
    }

    public function evaluate(Batch $batch): array
    {
        $type = Expressions::type($this->value);
        $values = $batch->evaluate($this->value);
        $isNumber = in_array(ColumnKind::of($type), [ColumnKind::Integer, ColumnKind::Float], true);
        $keys = $isNumber ? $values : Keys::of($type, $values);
        $results = [];

        /** @var ?list<mixed> $list */
        foreach ($batch->cut($batch->evaluate($this->list)) as $row => $list) {
            $results[] = match (true) {
                $list === null || $keys[$row] === null => null,
                $isNumber ? self::holdsNumber($list, $keys[$row]) : in_array($keys[$row], Keys::of($type, $list), true)
                    => true,
                default => in_array(null, $list, true) ? null : false,
            };
        }

        return $results;
    }

    public function returns(): Type
    {
        return Types::optional(new BooleanType());
    }

    public function children(): array
    {
        return [$this->value, $this->list];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0], $children[1]);
    }

    public function toString(): string
    {
        return Expressions::printOperand($this->value) . ' IN ' . Expressions::printOperand($this->list);
    }

    /** @param list<mixed> $list integers or floats, whichever the number is */
    private static function holdsNumber(array $list, mixed $number): bool
    {
        $count = count($list);

        return in_array(0, Ordering::signs(ColumnKind::Float, $list, array_fill(0, $count, $number), $count), true);
    }
}
