<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Time\DateFormats;
use Flow\ETL\Functions\Time\DateParsing;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type\Logical\DateTimeType;

/**
 * Picks the kernels of the functions that make dates and datetimes.
 *
 * @internal
 */
final class TimeEncoder
{
    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr|null
     *
     * @throws NoKernel
     */
    public static function encode(RowFunction $function, array $operand): ?array
    {
        if ($function->name === 'sameClockIn') {
            return ['time' => [['same_clock_in' => Zones::of($function->returns())], $operand]];
        }

        $given = DateParsing::formatAndZone($function->operands);
        [$format, $zone] = array_map(self::constant(...), $given);

        if ([$format === null, $zone === null] !== [$given[0] === null, $given[1] === null]) {
            return null;
        }

        return match (Expressions::kind($function->operands[0])) {
            ColumnKind::String => $format === null || DateFormats::isIso($format)
                ? self::casts($function, $zone)
                : self::parse($function, $format, $zone, $operand),
            ColumnKind::Date, ColumnKind::DateTime => self::casts($function, $zone),
            default => null,
        };
    }

    /** @return !Shape::Expr */
    private static function casts(RowFunction $function, ?string $zone): array
    {
        $value = $function->operands[0];

        if ($zone !== null) {
            $cast = new Cast($value, new DateTimeType($zone));
            // Planning would refuse text that its reader found ambiguous. The kernel only declines it.
            $value = Expressions::kind($value) === ColumnKind::String ? $cast : $cast->settle();
        }

        return ExpressionEncoder::encode(new Cast($value, Expressions::type($function)));
    }

    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr|null
     */
    private static function parse(RowFunction $function, string $format, ?string $zone, array $operand): ?array
    {
        // Other punctuation, and digits, mean something else when reading than when writing.
        $format = (string) preg_replace('/^!|\|$/D', '', $format);
        $letters = strtr($format, ['\T' => '', '\Z' => '', 'O' => 'P', 'v' => 'u']);

        // A year, a month and a day, no field twice, and nothing right after a field whose width varies when read.
        if (
            preg_match('~^(?=.*Y)(?=.*m)(?=.*d)(?!.*(\w).*\1)[YmdHisuP /.,:-]+$~D', $letters) !== 1
            || preg_match('/[POu](?!$| )/D', $format) === 1
        ) {
            return null;
        }

        $reader = Zones::format($format, new DateTimeType($zone ?? 'UTC'));
        $kernel = $function->name === 'toDate'
            ? ['parse_date' => ['format' => $reader, 'in_zone' => $zone !== null]]
            : ['parse_datetime' => $reader];

        return ['time' => [$kernel, $operand]];
    }

    private static function constant(?ScalarFunction $operand): ?string
    {
        return $operand instanceof Literal && is_string($operand->physical) ? $operand->physical : null;
    }
}
