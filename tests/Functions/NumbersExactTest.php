<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Planning\Logical\Stage;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\bool_schema;
use function Flow\ETL\DSL\coalesce;
use function Flow\ETL\DSL\concat;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\greatest;
use function Flow\ETL\DSL\least;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\match_cases;
use function Flow\ETL\DSL\match_condition;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\round;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\when;
use function Flow\ETL\DSL\window;
use function Flow\Types\DSL\type_decimal;

/** Decimals stay decimals, and are rounded once. */
final class NumbersExactTest extends ExpressionTestCase
{
    public static function values(): iterable
    {
        [$price, $yes, $no] = [ref('price'), ref('yes'), ref('no')];
        $wide = lit('12345678901234567890123456789012.35')->cast(type_decimal(34, 2));

        yield 'by an integer' => [$price->divide(ref('int'), 3, Rounding::DOWN), '2.842'];
        yield 'by a float literal' => [$price->divide(1.07, 2, Rounding::HALF_UP), '18.60'];
        yield 'by numeric text' => [$price->divide('-1.07', 0, Rounding::FLOOR), '-19'];
        yield 'of an integer' => [ref('int')->divide($price, 4, Rounding::HALF_EVEN), '0.3518'];
        yield 'of a literal' => [lit(0.995)->divide($price, 2, Rounding::UNNECESSARY), '0.05'];
        yield 'half up by default' => [$price->divide(4, 2), '4.98'];
        yield 'a constant of PHP' => [$price->divide(4, 2, PHP_ROUND_HALF_ODD), '4.97'];
        yield 'no negative zero' => [$price->divide(-100_000, 2), '0.00'];
        yield 'wide' => [$wide->divide('-10.000000000000000000', 2), '-1234567890123456789012345678901.24'];
        yield 'by null' => [$price->divide(null, 2), null];
        yield 'by a float column' => [$price->divide(ref('float'), 1, Rounding::UP), 8.0];
        yield 'with no scale' => [$price->divide('2'), 9.95];
        yield 'with a scale for each row' => [$price->divide(2, ref('int')), 9.95];
        yield 'floats' => [ref('float')->divide(-0.07, 3, Rounding::CEILING), -35.714];
        yield 'long floats' => [lit(0.1 + 0.2)->divide(1e-9, 8), 300_000_000.000_000_04];
        yield 'integers' => [ref('int')->divide(8, 2, PHP_ROUND_HALF_DOWN), 0.87];

        yield 'when' => [$price->multiply(when($yes, 0.35, 0.2)), '6.9650'];
        yield 'when, on the left' => [when($no, 0.35, 1)->multiply($price), '19.9000'];
        yield 'when with no else' => [$price->multiply(when($yes, 0.35))->round(), '6.97'];
        yield 'when of text' => [$price->plus(when($no, '0.1', '0.25')), '20.15'];
        yield 'when in when' => [when($no, $price, when($yes, 0.1, 0.2)), '0.10'];
        yield 'match_cases' => [
            $price->minus(match_cases([match_condition($no, 0.5), match_condition($yes, 0.7)], 0)),
            '19.20',
        ];
        yield 'coalesce' => [$price->multiply(coalesce(ref('none'), 0.1)), '1.990'];
        yield 'coalesce with text' => [coalesce(when($no, $price), '0.00'), '0.00'];
        yield 'greatest with text' => [greatest($price, '100'), '100.00'];
        yield 'least' => [$price->multiply(least(ref('int'), 0.3)), '5.970'];
        yield 'a sum of literals' => [$price->multiply(lit(1)->plus(when($yes, 0.07, 0.19))), '21.2930'];
        yield 'a rounded rate' => [$price->multiply(when($yes, 0.155, 0.1)->round(2)), '3.1840'];
        yield 'percent' => [$price->multiply(ref('int')->multiply(0.01)), '1.3930'];
        yield 'a divisor' => [$price->divide(when($yes, 1.07, 1.19), 2), '18.60'];
        yield 'a float column in when' => [$price->multiply(when($yes, 0.5, ref('float'))), 9.95];
        yield 'a comparison' => [$price->plus('0.000000000000000001')->greaterThan(when($yes, 19.9, 0.1)), true];
        yield 'same' => [lit(19.9)->same($price), true];

        yield 'text is not rounded to a decimal' => [$price->equals(concat($price, '4')), false];
        yield 'text is not rounded to an integer' => [ref('int')->equals(concat(ref('int'), '.2')), false];
        yield 'text equals an integer' => [ref('int')->equals(concat(ref('int'), '.0')), true];
        yield 'long digits keep their order' => [concat(ref('max'))->greaterThan(PHP_INT_MAX - 1), true];
        yield 'text is not rounded in a list' => [ref('int')->isIn(['6.8', '8']), false];

        yield 'round with a Rounding' => [$price->multiply(-1)->round(0, Rounding::CEILING), '-19'];
        yield 'round a float down' => [round(ref('float')->multiply(-0.11), 2, Rounding::FLOOR), -0.28];
        yield 'round with a literal' => [ref('float')->round(0, lit(Rounding::HALF_EVEN)), 2.0];
        yield 'round to tens' => [ref('int')->round(-1, Rounding::DOWN), 0.0];
    }

    /** @dataProvider values */
    #[DataProvider('values')]
    public function test_value(ScalarFunction $function, mixed $expected): void
    {
        self::assertSame($expected, self::valueOf($function));
    }

    public function test_failures(): void
    {
        foreach ([
            [EvaluationException::class, 'divides by zero', ref('price')->divide('0.0', 2)],
            [EvaluationException::class, 'more than 2 decimals', ref('price')->divide(3, 2, Rounding::UNNECESSARY)],
            [EvaluationException::class, 'overflows decimal(38,1)', ref('huge')->divide(1, 1)],
            [EvaluationException::class, 'not exact', ref('float')->round(0, Rounding::UNNECESSARY)],
            [InvalidArgumentException::class, 'from 0 to 38', ref('price')->divide(3, 39)],
            [InvalidArgumentException::class, "'free'", coalesce(ref('price'), 'free')],
        ] as [$class, $message, $function]) {
            self::assertFails($class, $message, static fn() => self::valueOf($function));
        }

        self::assertFails(InvalidArgumentException::class, 'PHP_ROUND_HALF', static fn() => ref('a')->divide(3, 2, 9));
        self::assertFails(
            InvalidArgumentException::class,
            'no scale',
            static fn() => average('a', rounding: Rounding::UP),
        );
    }

    public function test_taxes_agree_with_whole_cents(): void
    {
        $text = static fn(int $cents) => intdiv($cents, 100) . '.' . substr((string) (100 + ($cents % 100)), 1);
        $divided = static fn(int $dividend, int $divisor) => intdiv((2 * $dividend) + $divisor, 2 * $divisor);
        [$rows, $expected] = [[], []];

        foreach (range(1, 3000) as $gross) {
            $net = $divided($gross * 100, 107);
            $rows[] = ['gross' => $text($gross), 'odd' => ($gross % 2) === 1];
            $expected[] = array_map($text, [
                $net,
                $gross - $net,
                $divided($net * 25, 100),
                $divided($gross * (($gross % 2) === 1 ? 35 : 5), 100),
            ]);
        }

        $frame = self::flow()
            ->read(from_array($rows, schema(decimal_schema('gross', 8, 2), bool_schema('odd'))))
            ->withColumn('net', ref('gross')->divide(1.07, 2, Rounding::HALF_UP))
            ->withColumn('tax', ref('gross')->minus(ref('net')))
            ->withColumn('share', ref('net')->multiply(25)->divide(100, 2, Rounding::HALF_UP))
            ->withColumn('fee', ref('gross')->multiply(when(ref('odd'), 0.35, 0.05))->round(2))
            ->select('net', 'tax', 'share', 'fee');

        self::assertSame($expected, $frame->fetch()->toArray(withKeys: false));
        self::assertStringNotContainsString('kernel', $frame->explain()->toString(Stage::execution));
    }

    public static function aggregates(): iterable
    {
        $nines = str_repeat('9', 34);

        yield 'average' => [['1.00', '1.01'], average('v', 2), '1.01'];
        yield 'to even' => [['-1.00', '-1.01', null], average('v', 2, Rounding::HALF_EVEN), '-1.00'];
        yield 'rounded once' => [['0.49', '0.50', '0.50'], average('v', 0), '0'];
        yield 'to tens' => [['14.99', '15.01'], average('v', -1), '20'];
        yield 'beyond floats' => [["{$nines}.97", "{$nines}.98"], average('v', 3), "{$nines}.975"];
        yield 'beyond 128 bits' => [array_fill(0, 400, "-{$nines}.97"), average('v', 1, Rounding::DOWN), "-{$nines}.9"];
        yield 'with no scale' => [['0.10', '0.10', '0.10'], average('v'), 0.1];
        yield 'of nothing' => [[null], average('v', 2), null];
        yield 'median' => [['10.00', '-3.00', null, '9.99', '200.00'], median('v'), '9.995'];
        yield 'median of an odd count' => [['-1.00', '-20.00', '-3.00'], median('v'), '-3.000'];
        yield 'median beyond floats' => [["{$nines}.97", "{$nines}.98"], median('v'), "{$nines}.975"];
        yield 'median of nothing' => [[null], median('v'), null];
    }

    /** @dataProvider aggregates */
    #[DataProvider('aggregates')]
    public function test_aggregate(array $values, AggregatingFunction $function, mixed $expected): void
    {
        $frame = self::decimals($values);

        self::assertSame([[$expected]], $frame->aggregate([$function])->fetch()->toArray(withKeys: false));

        if ($function instanceof WindowFunction) {
            self::assertSame($expected, $frame->withColumn('w', $function->over(window()))->fetch()->values(0)['w']);
        }
    }

    public function test_the_median_of_a_large_group(): void
    {
        // 7919 and 70,000 share no factor, so these are the cents 0.00 to 699.99, shuffled.
        $cents = ref('n')->multiply(7919)->mod(70_000)->cast(type_decimal(5, 0))->multiply(0.01);
        $frame = self::flow()
            ->read(from_sequence_number('n', 1, 70_000))
            ->withColumn('v', $cents);

        self::assertSame(
            [['v_median' => '349.995']],
            $frame
                ->aggregate([median('v')])
                ->fetch()
                ->toArray(),
        );
    }

    public function test_an_aggregate_that_does_not_fit_throws(): void
    {
        $frame = self::decimals([str_repeat('9', 36) . '.99']);

        foreach ([
            ['average', $frame->aggregate([average('v', 3)])],
            ['average', $frame->withColumn('w', average('v', 30)->over(window()))],
            ['median', $frame->aggregate([median('v')])],
        ] as [$name, $overflowing]) {
            self::assertFails(
                EvaluationException::class,
                "{$name} of column \"v\" does not fit",
                $overflowing->fetch(...),
            );
        }
    }

    private static function decimals(array $values): DataFrame
    {
        return self::flow()
            ->read(from_array(array_map(static fn(?string $value) => [
                'v' => $value,
            ], $values), schema(decimal_schema('v', 38, 2, nullable: true))));
    }
}
