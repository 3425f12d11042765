<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use DateTimeImmutable;
use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\Between\Boundary;
use Flow\ETL\Functions\ScalarFunction;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\all;
use function Flow\ETL\DSL\any;
use function Flow\ETL\DSL\between;
use function Flow\ETL\DSL\cast;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\not;
use function Flow\ETL\DSL\ref;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;

final class ValuesTest extends ExpressionTestCase
{
    public static function comparisons(): iterable
    {
        yield 'integer with float' => [ref('int')->equals(7.0), true];
        yield 'integer with text, not rounded' => [ref('int')->equals('6.5'), false];
        yield 'integer ordered against text, unrounded' => [ref('int')->greaterThan('6.5'), true];
        yield 'text column with number' => [ref('digits')->greaterThan(9), true];
        yield 'two texts by bytes' => [ref('digits')->lessThan('9'), true];
        yield 'numeric texts are not numbers' => [ref('digits')->equals('1e1'), false];
        yield 'large integers' => [ref('max')->greaterThan(PHP_INT_MAX - 1), true];
        yield 'nan equals nan' => [ref('nan')->equals(NAN), true];
        yield 'nan is largest' => [ref('nan')->greaterThan(INF), true];
        yield 'zeros' => [ref('float')->multiply(-0.0)->equals(0.0), true];
        yield 'null operand' => [ref('none')->notEquals(1), null];
        yield 'null literal' => [ref('text')->lessThanEqual(null), null];
        yield 'booleans' => [ref('yes')->greaterThanEqual(ref('no')), true];
        yield 'decimal with float literal' => [ref('price')->equals(19.9), true];
        yield 'decimal with finer text' => [ref('price')->lessThan('19.901'), true];
        yield 'decimal beyond floats' => [ref('huge')->greaterThan(str_repeat('9', 37) . '8'), true];
        yield 'decimal with integer' => [ref('int')->lessThan(ref('price')), true];
        yield 'date with text' => [ref('day')->equals('2024-03-01'), true];
        yield 'date with datetime' => [ref('day')->lessThan(ref('moment')), true];
        yield 'text in the column zone' => [ref('moment')->equals('2024-03-02 05:00:00'), true];
        yield 'datetime across zones' => [
            ref('moment')->equals(new DateTimeImmutable('2024-03-01 21:00 +01:00')),
            true,
        ];
        yield 'uuid with text' => [ref('uuid')->equals('00000000-0000-4000-8000-000000000001'), true];
        yield 'lists' => [ref('list')->equals([1, 7]), true];
        yield 'same' => [ref('int')->same(7), true];
        yield 'same never converts' => [ref('int')->same(7.0), false];
        yield 'same null' => [ref('none')->same(null), true];
        yield 'same decimal' => [ref('price')->same('19.9'), true];
        yield 'not same as null' => [ref('none')->notSame(1), true];
        yield 'between includes the left' => [ref('int')->between(7, 8), true];
        yield 'between excludes the right' => [between(ref('int'), 6, 7), false];
        yield 'between inclusive' => [ref('int')->between(7, 7, Boundary::INCLUSIVE), true];
        yield 'between right inclusive' => [ref('int')->between(6, 7, lit(Boundary::RIGHT_INCLUSIVE)), true];
        yield 'between exclusive' => [ref('int')->between(7, 9, Boundary::EXCLUSIVE), false];
        yield 'in mixed candidates' => [ref('int')->isIn([1, 2.5, '7']), true];
        yield 'in with a null' => [ref('int')->isIn(lit([1, null])), null];
        yield 'in nothing' => [ref('int')->isIn([]), false];
        yield 'null in' => [ref('none')->isIn([1]), null];
        yield 'in expressions' => [ref('int')->isIn([ref('float'), ref('int')]), true];
        yield 'in a list column' => [ref('int')->cast('float')->isIn(ref('list')), true];
        yield 'decimal in' => [ref('price')->isIn([19.9]), true];
        yield 'decimal in is not rounded' => [ref('price')->isIn([19.901]), false];
        yield 'is null' => [ref('none')->isNull(), true];
        yield 'is not null' => [ref('none')->isNotNull(), false];
        yield 'null is not true' => [ref('maybe')->isTrue(), false];
        yield 'null is not false' => [ref('maybe')->isFalse(), false];
        yield 'is false' => [ref('no')->isFalse(), true];
        yield 'starts with' => [ref('text')->startsWith('ab'), true];
        yield 'starts with null' => [ref('text')->startsWith(lit(null)), null];
    }

    public static function logic(): iterable
    {
        yield 'null and false' => [all(ref('maybe'), ref('no')), false];
        yield 'null and true' => [all(ref('maybe'), ref('yes')), null];
        yield 'null or true' => [any(ref('maybe'), ref('yes')), true];
        yield 'null or false' => [any(ref('maybe'), ref('no')), null];
        yield 'not null' => [not(ref('maybe')), null];
        yield 'and then or' => [ref('yes')->and(ref('no'))->or(ref('no')), false];
        yield 'or then and' => [ref('yes')->or(ref('no'))->and(ref('yes')), true];
        yield 'negated chain' => [ref('yes')->andNot(ref('no'))->orNot(ref('yes'))->isTrue(), true];
    }

    public static function arithmetic(): iterable
    {
        yield 'integers' => [ref('int')->plus(1)->minus(2)->multiply(3), 18];
        yield 'integer with float' => [ref('int')->plus(ref('float')), 9.5];
        yield 'null' => [ref('none')->divide(0), null];
        yield 'exact plus' => [lit(0.1)->plus(0.2, exact: true), 0.3];
        yield 'exact power' => [lit(1.1)->power(2, exact: true), 1.21];
        yield 'quotient' => [ref('int')->divide(2), 3.5];
        yield 'quotient at a scale' => [lit(10)->divide(4, 2), 2.5];
        yield 'quotient of the digits' => [lit(0.3)->divide(0.1, 0, Rounding::DOWN), 3.0];
        yield 'quotient rounded' => [lit(-2)->divide(3, 2, Rounding::HALF_UP), -0.67];
        yield 'quotient just past a tie' => [lit(2_500_001)->divide(1_000_000, 0, Rounding::HALF_EVEN), 3.0];
        yield 'mod is never negative' => [lit(0)->minus(ref('int'))->mod(5), 3];
        yield 'integer power' => [ref('int')->power(2), 49];
        yield 'float power' => [ref('float')->power(-1), 0.4];
        yield 'zero to a negative power' => [lit(0.0)->power(-1), INF];
        yield 'decimal plus float literal' => [ref('price')->plus(0.105), '20.005'];
        yield 'decimal minus integer' => [ref('price')->minus(ref('int')), '12.90'];
        yield 'decimal times decimal' => [ref('price')->multiply(ref('price')), '396.0100'];
        yield 'decimal with float column' => [ref('price')->multiply(ref('float')), 49.75];
        yield 'decimal divided' => [ref('price')->divide(2), 9.95];
    }

    public static function casts(): iterable
    {
        yield 'float to integer' => [ref('float')->cast('int'), 2];
        yield 'text to integer truncates' => [cast('6.9', type_integer()), 6];
        yield 'text to float' => [ref('digits')->cast('float'), 10.0];
        yield 'boolean to text' => [ref('no')->cast('string'), 'false'];
        yield 'number to boolean' => [ref('price')->cast('bool'), true];
        yield 'decimal to integer' => [ref('price')->cast('integer'), 19];
        yield 'float to decimal' => [ref('float')->cast(type_decimal(3, 0)), '3'];
        yield 'datetime keeps its own day' => [
            ref('moment')->cast('date')->cast('string'),
            '2024-03-02T00:00:00+00:00',
        ];
        yield 'date to seconds' => [ref('day')->cast('datetime')->cast('int'), 1_709_251_200];
        yield 'list to text' => [ref('list')->cast('string'), '[1,7]'];
        yield 'null stays' => [ref('none')->cast('string'), null];
    }

    /**
     * @dataProvider comparisons
     * @dataProvider logic
     * @dataProvider arithmetic
     * @dataProvider casts
     */
    #[DataProvider('comparisons'), DataProvider('logic'), DataProvider('arithmetic'), DataProvider('casts')]
    public function test_value(ScalarFunction $function, mixed $expected): void
    {
        self::assertSame($expected, self::valueOf($function));
    }

    public function test_result_types_and_nullability(): void
    {
        self::assertSame(
            ['integer', '?integer', 'float', 'decimal(11,2)', 'decimal(20,4)', '?boolean', 'boolean', '?string'],
            array_map(self::typeOf(...), [
                ref('int')->plus(1),
                ref('none')->plus(1),
                ref('int')->divide(1),
                ref('price')->plus(ref('price')),
                ref('price')->multiply(ref('price')),
                ref('none')->equals(1),
                ref('none')->same(1),
                ref('int')->cast(type_optional(type_string())),
            ]),
        );
    }
}
