<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Time;

use Closure;
use DateTimeImmutable;
use DateTimeZone;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Types;
use Flow\Types\Value\Floats;
use Flow\Types\Value\Moments;
use Flow\Types\Value\Preview;
use Flow\Types\Value\Temporal;

/**
 * `toDate()` and `toDateTime()`. Their operands are the value, and then the format and the zone if those are given.
 *
 * @internal
 */
final class DateParsing
{
    public static function toDate(mixed $value, mixed $format, mixed $zone): RowFunction
    {
        return self::reading('toDate', $value, $format, $zone);
    }

    public static function toDateTime(mixed $value, mixed $format, mixed $zone): RowFunction
    {
        return self::reading('toDateTime', $value, $format, $zone);
    }

    /** For a bound operand whose null the program deals with: if it parses text, a mismatch gives null and no error. */
    public static function tentative(ScalarFunction $operand): ScalarFunction
    {
        if (!$operand instanceof RowFunction || $operand->name !== 'toDate' && $operand->name !== 'toDateTime') {
            return $operand;
        }

        [$format, $zone] = self::formatAndZone($operand->operands);

        return self::reading($operand->name, $operand->operands[0], $format, $zone, tentative: true)->settle();
    }

    /**
     * @param array<ScalarFunction> $operands bound
     *
     * @return array{?ScalarFunction, ?ScalarFunction}
     */
    public static function formatAndZone(array $operands): array
    {
        $given = array_values(array_slice($operands, 1));

        return (
            isset($given[0]) && Expressions::kind($given[0]) === ColumnKind::Zone
                ? [null, $given[0]]
                : [$given[0] ?? null, $given[1] ?? null]
        );
    }

    private static function reading(
        string $name,
        mixed $value,
        mixed $format,
        mixed $zone,
        bool $tentative = false,
    ): RowFunction {
        return RowFunction::typed(
            $name,
            [$value, ...($format === null ? [] : [$format]), ...($zone === null ? [] : [$zone])],
            [Parameter::value, ...($format === null ? [] : [Parameter::text]), Parameter::zone],
            static fn(ScalarFunction ...$operands): Body => self::body($name, array_values($operands), $tentative),
        );
    }

    /** @param list<ScalarFunction> $operands */
    private static function body(string $name, array $operands, bool $tentative): Body
    {
        [$format, $zone] = self::formatAndZone($operands);
        $from = Expressions::type($operands[0]);

        if ($zone !== null && !($zone instanceof Literal && Dates::typeIn($zone)->zone() === Temporal::utc())) {
            TypeErrors::requireAlikeInOffsets($operands[0]);
        }

        $type = match (true) {
            $name === 'toDate' => new DateType(),
            $zone !== null => Dates::typeIn($zone),
            default => $from instanceof DateTimeType ? $from : new DateTimeType(),
        };
        $read = self::reader($from, $type) ?? throw TypeErrors::operand(
            "{$name}()",
            'text, a number, a date or a datetime',
            $operands[0],
        );
        $compute = static function (mixed $value, mixed ...$rest) use ($read, $type, $format, $tentative): mixed {
            /** @var array{?string, ?DateTimeZone} $given */
            $given = $format === null ? [null, $rest[0] ?? null] : [$rest[0], $rest[1] ?? null];

            try {
                $moment = $read($value, $given[0], $given[1] ?? Temporal::utc());
            } catch (CastingException|EvaluationException $mismatch) {
                return $tentative ? null : throw $mismatch;
            }

            return Physical::fromValue($type, $given[1] === null ? $moment : $moment?->setTimezone($given[1]));
        };
        $isText = in_array(ColumnKind::of($from), [ColumnKind::String, ColumnKind::Binary], true);

        return new Body(
            $isText || $tentative ? Types::optional($type) : $type,
            $compute,
            canFail: true,
            isTentative: $tentative,
        );
    }

    /** @return ?Closure(mixed, ?string, DateTimeZone): ?DateTimeImmutable */
    private static function reader(Type $from, Type $to): ?Closure
    {
        return match (ColumnKind::of($from)) {
            // Text without a digit, such as "n/a", holds no date that could be lost.
            ColumnKind::String, ColumnKind::Binary, ColumnKind::Null => static fn(
                mixed $text,
                ?string $format,
                DateTimeZone $zone,
            ): ?DateTimeImmutable => match (true) {
                $format !== null => DateFormats::read((string) $text, $format, $zone)
                    ?? (self::hasDigit((string) $text) ? throw self::mismatch($text, $format) : null),
                default => self::hasDigit((string) $text) ? Moments::read($text, $zone, $to) : null,
            },
            ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal => static fn(
                mixed $number,
                ?string $format,
                DateTimeZone $zone,
            ): DateTimeImmutable => $format === null
                ? Moments::read(is_string($number) ? floatval($number) : $number, $zone, $to)
                : DateFormats::read(self::digits($number, $format), $format, $zone) ?? throw self::mismatch(
                    $number,
                    $format,
                ),
            ColumnKind::Date, ColumnKind::DateTime => static fn(
                mixed $moment,
                ?string $_format,
                DateTimeZone $zone,
            ): DateTimeImmutable => Temporal::lacksZone($from)
                ? Temporal::sameClockIn($zone, Moments::read($moment, $zone, $to))
                : Moments::read($moment, $zone, $to),
            default => null,
        };
    }

    private static function hasDigit(string $text): bool
    {
        return strpbrk($text, '0123456789') !== false;
    }

    private static function digits(mixed $number, string $format): string
    {
        return match (true) {
            is_int($number) => DateFormats::digits($number, $format),
            is_float($number) => Floats::text($number),
            default => (string) $number,
        };
    }

    private static function mismatch(mixed $value, string $format): EvaluationException
    {
        return new EvaluationException(sprintf(
            '%s is no valid date in the format "%s". Change the format%s, or wrap the call in optional() to get null.',
            Preview::of($value),
            $format,
            is_string($value) ? '' : ' ("U" means Unix seconds)',
        ));
    }
}
