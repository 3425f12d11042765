<?php

declare(strict_types=1);

namespace Flow\Types;

use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/**
 * Carries what a reader noted on a type, such as text that must not be ordered, into the types made of it.
 *
 * @internal
 */
final class Marks
{
    private const NUMBERS_AMONG_TEXT = 'Its numbers became text, since it also holds values of another type. Convert it with cast(), or declare its type.';

    /**
     * The type that the others were merged into. If it is text, it keeps their readers' marks, and gets one for numbers
     * that have become text.
     */
    public static function onto(Type $merged, Type ...$sides): Type
    {
        $isZoned = static fn(Type $side): bool => (
            Types::bare($side) instanceof DateTimeType
            && Types::bare($side) !== DateTimeType::assumedUtc()
        );

        // Beside real instants, times with no offset are in UTC for good.
        if (Types::bare($merged) === DateTimeType::assumedUtc() && array_filter($sides, $isZoned) !== []) {
            return Types::isNullable($merged) ? Types::optional(new DateTimeType()) : new DateTimeType();
        }

        if (!Types::bare($merged) instanceof StringType) {
            return $merged;
        }

        [$ambiguity, $misordering] = [null, null];

        foreach (array_map(Types::bare(...), $sides) as $side) {
            if ($side instanceof StringType) {
                $ambiguity ??= $side->ambiguity;
                $misordering ??= $side->misordering;
            } elseif ($side instanceof IntegerType || $side instanceof FloatType || $side instanceof DecimalType) {
                $misordering ??= self::NUMBERS_AMONG_TEXT;
            }
        }

        $text = new StringType($ambiguity, $misordering);

        return Types::isNullable($merged) ? Types::optional($text) : $text;
    }
}
