<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use function Flow\ETL\DSL\abs;
use function Flow\ETL\DSL\ceil;
use function Flow\ETL\DSL\floor;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\number_format;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\round;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_optional;

final class NumbersTest extends FamilyTestCase
{
    protected static function columns(): array
    {
        return [
            'nothing' => [type_optional(type_integer()), null],
            'least' => [type_integer(), PHP_INT_MIN],
            'tie' => [type_float(), -2.5],
            'cents' => [type_float(), 1.005],
            'nan' => [type_float(), NAN],
            'price' => [type_decimal(5, 3), '-99.995'],
            'huge' => [type_decimal(38, 0), str_repeat('9', 38)],
        ];
    }

    protected static function values(): iterable
    {
        yield [round(ref('cents')), 1.01, 'float'];
        yield [round(0.285), 0.29];
        yield [round(0.499_999_999_999_999_94, 0), 0.0];
        yield [round(-0.4, 0), -0.0];
        yield [round(1.7e308, -308), 1.7e308];
        yield [ref('tie')->round(0), -3.0];
        yield [ref('tie')->round(0, PHP_ROUND_HALF_DOWN), -2.0];
        yield [ref('tie')->round(0, PHP_ROUND_HALF_EVEN), -2.0];
        yield [ref('tie')->round(0, PHP_ROUND_HALF_ODD), -3.0];
        yield [ref('tie')->round(0, 99), -3.0];
        yield [ref('tie')->round(ref('least')), -0.0];
        yield [ref('tie')->round(PHP_INT_MAX), -2.5];
        yield [ref('nan')->round(), NAN];
        yield [ref('int')->round(), 7.0, 'float'];
        yield [ref('int')->round(-1), 10.0];
        yield [ref('price')->round(), '-100.00', 'decimal(5,2)'];
        yield [ref('price')->round(2, PHP_ROUND_HALF_DOWN), '-99.99'];
        yield [ref('price')->round(-1), '-100', 'decimal(3,0)'];
        yield [ref('price')->round(9), '-99.995'];
        yield [ref('price')->round(ref('int')->minus(6)), '-100.000', 'decimal(6,3)'];
        yield [abs(ref('tie')), 2.5];
        yield [abs(-3), 3, 'integer'];
        yield [ref('price')->abs(), '99.995', 'decimal(5,3)'];
        yield [floor(ref('tie')), -3.0, 'float'];
        yield [ceil(ref('tie')), -2.0];
        yield [ref('least')->floor(), PHP_INT_MIN, 'integer'];
        yield [ref('price')->floor(), '-100', 'decimal(3,0)'];
        yield [ref('price')->ceil(), '-99'];
        yield [number_format(1_234_567.891), '1,234,567.89'];
        yield [number_format(-123_456, 1, ',', ' '), '-123 456,0'];
        yield [number_format(-0.001), '0.00'];
        yield [ref('least')->numberFormat(0), '-9,223,372,036,854,775,808'];
        yield [ref('price')->numberFormat(), '-100.00'];
        yield [ref('nan')->numberFormat(), 'nan'];
        yield [ref('int')->isEven(), false];
        yield [lit(-3)->isOdd(), true];
    }

    protected static function badValues(): iterable
    {
        yield [ref('least')->abs(), 'abs(least): -9223372036854775808 has no positive integer'];
        yield [ref('huge')->round(-1), 'too many digits'];
    }

    protected static function badPlans(): iterable
    {
        yield [static fn() => round('1.5'), 'round() needs a number'];
        yield [static fn() => round(1.5, ref('tie')), 'round() needs an integer'];
        yield [static fn() => abs(ref('yes')), 'abs() needs a number'];
        yield [static fn() => floor(ref('yes')), 'floor() needs a number'];
        yield [static fn() => number_format('x'), 'needs a number'];
        yield [static fn() => ref('tie')->isEven(), 'isEven() needs an integer'];
    }

    protected static function nullForNull(): iterable
    {
        foreach (['round', 'abs', 'floor', 'ceil', 'numberFormat', 'isEven', 'isOdd'] as $method) {
            yield static fn($null) => $null->{$method}();
        }

        yield static fn($null) => ref('tie')->round($null);
    }
}
