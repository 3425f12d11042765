<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Conversion;

use Flow\ETL\Functions\Arrays\Containers;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Number\DecimalLiterals;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Marks;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\TypeMerger;
use Flow\Types\Types;

/**
 * Brings bound operands to the one type that a choice between them has.
 *
 * @internal
 */
final class CommonType
{
    /**
     * @param non-empty-list<ScalarFunction> $operands
     * @return non-empty-list<ScalarFunction>
     */
    public static function cast(string $user, array $operands): array
    {
        foreach ($operands as $other) {
            if (Expressions::kind($other) === ColumnKind::Decimal) {
                $operands = array_map(static fn(ScalarFunction $operand): ScalarFunction => DecimalLiterals::beside(
                    $operand,
                    $other,
                ), $operands);

                break;
            }
        }

        $collects = array_filter($operands, static fn(ScalarFunction $operand): bool => Expressions::kind(
            $operand,
        )->isNested()) !== [];
        $common = new NullType();

        foreach ($operands as $operand) {
            if ($collects && Containers::isEmptyLiteral($operand)) {
                continue;
            }

            $common = self::of($common, Expressions::type($operand)) ?? throw TypeErrors::operand(
                $user,
                "values of one type, here {$common->toString()}",
                $operand,
            );
        }

        return array_map(static fn(ScalarFunction $operand): ScalarFunction => Cast::implicit(
            $operand,
            $common,
        ), $operands);
    }

    /**
     * The type of a choice between operands that `cast()` gave.
     *
     * @param non-empty-list<ScalarFunction> $operands
     */
    public static function shared(array $operands): Type
    {
        return Marks::onto(Expressions::type($operands[0]), ...array_map(Expressions::type(...), $operands));
    }

    /** Null if no type suits both. */
    public static function of(Type $left, Type $right): ?Type
    {
        $common = TypeMerger::common($left, $right);

        if ($common !== null) {
            return Types::bare($common);
        }

        [$decimal, $other] = $left instanceof DecimalType ? [$left, $right] : [$right, $left];

        return match (true) {
            ColumnKind::of($left) === ColumnKind::String && ColumnKind::of($right) === ColumnKind::String
                => new StringType(),
            !$decimal instanceof DecimalType => null,
            $other instanceof FloatType => $other,
            // No decimal holds every value of both, so a value that is too long fails on its row.
            $other instanceof IntegerType => new DecimalType(DecimalType::MAX_PRECISION, $decimal->scale),
            $other instanceof DecimalType => new DecimalType(DecimalType::MAX_PRECISION, max(
                $decimal->scale,
                $other->scale,
            )),
            default => null,
        };
    }
}
