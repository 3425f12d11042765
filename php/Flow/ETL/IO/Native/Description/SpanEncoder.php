<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\Time\DateArithmetic;
use Flow\ETL\Functions\Time\DateUnit;
use Flow\ETL\Functions\Window\RangeFrame;
use Flow\ETL\Functions\Window\Reach;
use Flow\Native\Shape;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Value\Decimals;

/**
 * Describes distances to the engine: those of `date_add()` and `date_diff()`, and the range of a window.
 *
 * @internal
 */
final class SpanEncoder
{
    /** @return !Shape::Expr */
    public static function encode(RowFunction $function, Operands $operands): array
    {
        $unit = self::unit(DateUnit::from((string) $function->options['unit']));
        $clock = DateArithmetic::clock(...$function->operands);

        if ($function->name === 'date_diff') {
            return ['span' => [['count' => $unit], Zones::of($clock), $operands->at(0), $operands->at(1)]];
        }

        $sum = [
            'span' => [['add' => $unit], Zones::of($clock), $operands->cast(0, new DateTimeType()), $operands->at(1)],
        ];

        return CastEncoder::encode($clock, Expressions::type($function), $sum);
    }

    /** @return !Shape::RangeFrame */
    public static function range(RangeFrame $frame): array
    {
        [$start, $end] = $frame->ends;

        return [
            'start' => self::reach($start),
            'end' => self::reach($end),
            'descending' => $frame->descending,
        ];
    }

    /**
     * @param Reach|'unbounded'|'ties' $reach
     *
     * @return !Shape::Reach
     */
    private static function reach(Reach|string $reach): string|array
    {
        if (is_string($reach)) {
            return $reach === 'ties' ? 'ties' : 'unbounded';
        }

        $distance = $reach->distance;

        if (is_float($distance)) {
            /** @var array{1: int} $bits */
            $bits = unpack('q', pack('d', $distance));

            return ['float' => $bits[1]];
        }

        return (
            $reach->unit === null
                ? ['units' => Decimals::normalize(str_replace('.', '', (string) $distance), 0)]
                : ['calendar' => [(int) $distance, self::unit($reach->unit), Zones::of($reach->key->type())]]
        );
    }

    /** @return !Shape::Unit */
    private static function unit(DateUnit $unit): array
    {
        return match ($unit->measure()) {
            'months' => ['months' => $unit->length()],
            'days' => ['days' => $unit->length()],
            'micros' => ['micros' => $unit->length()],
        };
    }
}
