<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Time;

use DateTimeImmutable;
use DateTimeZone;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Column\Physical;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Types;
use Flow\Types\Value\Moments;

/**
 * Reads dates and datetimes with the formats of `createFromFormat()`. Text that does not match, or that names
 * a day such as 30 February, gives null. An integer is Unix seconds.
 *
 * @internal
 */
final class DateParsing
{
    /** Text keeps the day that it spells out. An instant gives its day in the zone. */
    public static function toDate(mixed $value, mixed $format, mixed $zone): RowFunction
    {
        return self::reading('toDate', [$value, $format, $zone], self::fixesDay(self::letters($format)));
    }

    public static function toDateTime(mixed $value, mixed $format, mixed $zone): RowFunction
    {
        $letters = self::letters($format);

        // One field of the time of day is enough: PHP then sets the others to zero.
        return self::reading(
            'toDateTime',
            [$value, $format, $zone],
            self::fixesDay($letters) && strpbrk($letters, '!|UHGhgis') !== false,
        );
    }

    /**
     * @param 'toDate'|'toDateTime' $name
     * @param list<mixed> $operands
     * @param bool $complete whether the format leaves nothing to the clock
     */
    private static function reading(string $name, array $operands, bool $complete): RowFunction
    {
        $define = static function (ScalarFunction $value, ScalarFunction $_format, ScalarFunction $zone) use (
            $name,
            $complete,
        ): Body {
            $type = $name === 'toDate' ? new DateType() : Dates::typeIn($zone);
            $keepsDay = $name === 'toDate' && Expressions::kind($value) === ColumnKind::Date;
            // Without this, the clock's time of day could move a date across a change of offset.
            $reset = $complete ? '!' : '';

            return match (Expressions::kind($value)) {
                ColumnKind::String, ColumnKind::Binary, ColumnKind::Null => new Body(
                    Types::optional($type),
                    static fn(
                        string $text,
                        string $format,
                        DateTimeZone $zone,
                    ): mixed => Physical::fromValue($type, self::parse($text, $reset . $format, $zone)),
                    canFail: true,
                ),
                ColumnKind::Integer, ColumnKind::Date, ColumnKind::DateTime => new Body(
                    $type,
                    static fn(mixed $instant, string $_format, DateTimeZone $zone): mixed => Physical::fromValue(
                        $type,
                        $keepsDay ? $instant : Moments::read($instant, $zone, $type)->setTimezone($zone),
                    ),
                    canFail: true,
                ),
                default => throw TypeErrors::operand("{$name}()", 'text, an integer, a date or a datetime', $value),
            };
        };

        return RowFunction::typed(
            $name,
            $operands,
            [Parameter::value, Parameter::text, Parameter::zone],
            $define,
            deterministic: $complete,
        );
    }

    private static function parse(string $text, string $format, DateTimeZone $zone): ?DateTimeImmutable
    {
        $moment = str_contains($text, "\0") ? false : DateTimeImmutable::createFromFormat($format, $text, $zone);
        $problems = DateTimeImmutable::getLastErrors();

        return $moment === false || $problems !== false && str_contains(implode(' ', $problems['warnings']), 'invalid')
            ? null
            : $moment;
    }

    /** The letters of a constant format that are not escaped. Nothing is known of any other. */
    private static function letters(mixed $format): string
    {
        /** @var mixed $text */
        $text = $format instanceof Literal ? $format->value : $format;

        return is_string($text) ? (string) preg_replace('/\\\\./s', '', $text) : '';
    }

    private static function fixesDay(string $letters): bool
    {
        return preg_match('/[!|U]|^(?=.*[YyXx])(?=.*z|(?=.*[mnMF]).*[dj])/s', $letters) === 1;
    }
}
