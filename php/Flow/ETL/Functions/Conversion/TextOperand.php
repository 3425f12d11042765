<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Conversion;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Number\DecimalLiterals;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Value\Moments;
use Flow\Types\Value\Temporal;

/**
 * Reads text that is compared with a number or a date. Each method gives both operands, the text first.
 *
 * @internal
 */
final class TextOperand
{
    /** Leaves room for any 64-bit integer, unsigned ones too. */
    private const TEXT_DECIMALS = 18;

    /** @return array{ScalarFunction, ScalarFunction} */
    public static function amongNumbers(ScalarFunction $text, ScalarFunction $number): array
    {
        $whole = $text instanceof Literal && (string) (int) $text->physical === $text->physical;

        return Coercion::forArithmetic(
            'A comparison',
            Cast::implicit($text, $whole ? new IntegerType() : new FloatType()),
            $number,
        );
    }

    /**
     * The text keeps its decimals: rounded to the number's, "1.5" would equal 2.
     *
     * @return array{ScalarFunction, ScalarFunction}
     */
    public static function amongExactNumbers(ScalarFunction $text, ScalarFunction $number): array
    {
        $type = Expressions::type($number);
        $scale = max(self::TEXT_DECIMALS, $type instanceof DecimalType ? $type->scale : 0);
        $read = match (true) {
            !$text instanceof Literal => Cast::implicit($text, new DecimalType(DecimalType::MAX_PRECISION, $scale)),
            (string) (int) $text->physical === $text->physical => Cast::implicit($text, $type),
            default => DecimalLiterals::read($text) ?? Cast::implicit($text, $type),
        };

        return Coercion::forArithmetic('A comparison', $read, $number);
    }

    /**
     * The text keeps its time of day, and the date is its midnight.
     *
     * @return array{ScalarFunction, ScalarFunction}
     */
    public static function amongDates(ScalarFunction $text, ScalarFunction $date): array
    {
        $type = new DateTimeType();

        if (!$text instanceof Literal) {
            return [Cast::implicit($text, $type), Cast::implicit($date, $type)];
        }

        $day = Cast::implicit($text, Expressions::type($date));
        // With an offset, midnight is that of the text's own clock.
        $clock = $text->physical === null ? null : Moments::read($text->physical, Temporal::utc(), $type);

        return (
            $clock === null || $clock->format('His.u') === '000000.000000'
                ? [$day, $date]
                : [
                    Cast::implicit((new Literal($clock->format('Y-m-d H:i:s.u')))->settle(), $type),
                    Cast::implicit($date, $type),
                ]
        );
    }
}
