<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Time;

use DateTimeImmutable;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Value\Temporal;

/**
 * `date_add()` and `date_diff()`.
 *
 * @internal
 */
final class DateArithmetic
{
    /** A date stays one, unless the unit is shorter than a day. */
    public static function add(mixed $value, mixed $amount, string $unit): RowFunction
    {
        $by = DateUnit::named('date_add', $unit);

        return RowFunction::typed(
            'date_add',
            [$value, $amount],
            [Parameter::moment, Parameter::integer],
            static function (ScalarFunction $operand) use ($by): Body {
                $type = Expressions::type($operand);
                $zone = self::clock($operand)->zone();
                [$last, $add] = [0, $by->adding(0, $zone)];
                $isDate = $type instanceof DateType && !$by->isElapsed();
                $compute = static function (DateTimeImmutable $moment, int $amount) use (
                    $by,
                    $zone,
                    $isDate,
                    &$last,
                    &$add,
                ): int {
                    [$last, $add] = [$amount, $amount === $last ? $add : $by->adding($amount, $zone)];
                    $reached = $add(Temporal::micros($moment)) ?? throw new EvaluationException(
                        "{$amount} {$by->value}s from {$moment->format('Y-m-d')} is beyond every date.",
                    );

                    return $isDate ? intdiv($reached, Temporal::SECONDS_PER_DAY * Temporal::SECOND) : $reached;
                };

                return new Body(
                    $type instanceof DateType && !$isDate ? new DateTimeType() : $type,
                    $compute,
                    canFail: true,
                );
            },
            ['unit' => $by->value],
        );
    }

    public static function difference(mixed $start, mixed $end, string $unit): RowFunction
    {
        $in = DateUnit::named('date_diff', $unit);

        return RowFunction::typed(
            'date_diff',
            [$start, $end],
            [Parameter::physical],
            static function (ScalarFunction $start, ScalarFunction $end) use ($in): Body {
                $clock = self::clock($start, $end);

                return new Body(
                    new IntegerType(),
                    static fn(int $start, int $end): int => (
                        $in->count($start, $end, $clock->zone()) ?? throw new EvaluationException(
                            'The two are too far apart to count in this unit.',
                        )
                    ),
                    canFail: $in->isElapsed(),
                    operands: [self::instant($start, $clock), self::instant($end, $clock)],
                );
            },
            ['unit' => $in->value],
        );
    }

    /** The zone that counts: the first that is not UTC. */
    public static function clock(ScalarFunction ...$operands): DateTimeType
    {
        foreach (array_map(Expressions::type(...), $operands) as $type) {
            if ($type instanceof DateTimeType && $type->zone() !== Temporal::utc()) {
                return $type;
            }
        }

        return new DateTimeType();
    }

    /** A date, or a literal that spells no offset, is read on the clock. */
    private static function instant(ScalarFunction $operand, DateTimeType $clock): ScalarFunction
    {
        $isSpelled =
            $operand instanceof Literal && is_string($operand->value) && preg_match('/^\d/', $operand->value) === 1;
        $moment = $isSpelled ? $operand : Parameter::moment->accept('date_diff()', $operand);

        return Expressions::kind($moment) === ColumnKind::DateTime ? $moment : Cast::implicit($moment, $clock);
    }
}
