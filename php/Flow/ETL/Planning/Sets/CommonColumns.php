<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Sets;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Conversion\CommonType;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\WithColumn;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Check;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Types;

/**
 * Matches the columns of two frames, and widens them to types that lose nothing of either.
 *
 * @internal
 */
final class CommonColumns
{
    public function __construct(
        private readonly SetKind $kind,
    ) {}

    /** @return array{LogicalPlan, LogicalPlan} in which matching columns have the same name and type */
    public function of(LogicalPlan $first, LogicalPlan $second): array
    {
        $second = $this->kind === SetKind::unionByName ? $second : $this->named($second, $first->schema()->names());
        $others = $second->schema();

        foreach ($first->schema()->all() as $column) {
            $other = $others->findDefinition($column->name());

            if ($other !== null) {
                $type = self::holdingBoth(
                    $column->type(),
                    $other->type(),
                ) ?? throw new InvalidArgumentException(sprintf(
                    '%s() cannot match column "%s", which is %s in the first frame and %s in the second. Convert one with cast().',
                    $this->kind->name,
                    $column->name(),
                    $column->type()->toString(),
                    $other->type()->toString(),
                ));
                [$first, $second] = [$this->widened($first, $column, $type), $this->widened($second, $other, $type)];
            }
        }

        return [$first, $second];
    }

    /** @param list<string> $names by position */
    private function named(LogicalPlan $plan, array $names): LogicalPlan
    {
        $own = $plan->schema()->names();
        $moved = array_intersect(array_diff_assoc($own, $names), $names);

        if (count($own) !== count($names) || $moved !== []) {
            throw new InvalidArgumentException(sprintf(
                '%s() matches columns by position, but the first frame has (%s) and the second (%s). Line them up with select()%s.',
                $this->kind->name,
                implode(', ', $names),
                implode(', ', $own),
                $this->kind === SetKind::union ? ', or use unionByName()' : '',
            ));
        }

        return $own === $names
            ? $plan
            : $plan->then(new Select(array_map(
                static fn(string $from, string $to): ColumnReference => new ColumnReference($from, $to),
                $own,
                $names,
            )));
    }

    private function widened(LogicalPlan $plan, Definition $column, Type $type): LogicalPlan
    {
        $values = new ColumnReference($column->name());

        return Types::equal($column->type(), $type)
            ? $plan
            : $plan->then(
                new WithColumn(
                    $column->name(),
                    $column->type() instanceof IntegerType && $type instanceof FloatType
                        ? $this->exactFloat($values)
                        : new Cast($values, $type, implicit: true),
                ),
            );
    }

    private function exactFloat(ColumnReference $integers): RowFunction
    {
        $verb = $this->kind->name;

        return RowFunction::of(
            'exactFloat',
            [$integers],
            // The last integers round up to a float that is no integer.
            static fn(int $integer): float => $integer < (PHP_INT_MAX - 511) && (int) (float) $integer === $integer
                ? (float) $integer
                : throw new EvaluationException(
                    "No float equals {$integer}, and the other frame of {$verb}() has floats here. Convert one side with cast().",
                ),
            canFail: true,
        );
    }

    private static function holdingBoth(Type $first, Type $second): ?Type
    {
        $isFloat = static fn(Type $type): bool => $type instanceof FloatType;
        $isMixed =
            $isFloat($first) !== $isFloat($second) && ($first instanceof IntegerType || $second instanceof IntegerType);

        return $isMixed || self::widenExactly($first, $second) ? CommonType::of($first, $second) : null;
    }

    /** Whether no value has to become a float or text to get the type that they have in common. */
    private static function widenExactly(Type $first, Type $second): bool
    {
        [$first, $second] = [Types::bare($first), Types::bare($second)];
        $kinds = [ColumnKind::of($first), ColumnKind::of($second)];
        $areAmong = static fn(ColumnKind ...$among): bool => (
            in_array($kinds[0], $among, true) && in_array($kinds[1], $among, true)
        );

        return match (true) {
            in_array(ColumnKind::Null, $kinds, true) => true,
            $first instanceof ListType && $second instanceof ListType => self::widenExactly(
                $first->element(),
                $second->element(),
            ),
            $first instanceof MapType && $second instanceof MapType => self::widenExactly($first->key(), $second->key())
                && self::widenExactly($first->value(), $second->value()),
            $first instanceof StructureType && $second instanceof StructureType => array_filter(
                $first->elements(),
                static fn(Type $field, int|string $name): bool => !self::widenExactly(
                    $field,
                    $second->elements()[$name] ?? $field,
                ),
                ARRAY_FILTER_USE_BOTH,
            ) === [],
            default => $kinds[0] === $kinds[1]
                || $areAmong(ColumnKind::Integer, ColumnKind::Decimal)
                || $areAmong(ColumnKind::Date, ColumnKind::DateTime)
                || $areAmong(ColumnKind::String, ColumnKind::Binary)
                || in_array(Check::EmptyArray, [$first, $second], true),
        };
    }
}
