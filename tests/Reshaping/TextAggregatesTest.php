<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Planning\Logical\Stage;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\average;
use function Flow\ETL\DSL\first;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\optional;
use function Flow\ETL\DSL\pivot_values;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\stddev;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\window;

/** An aggregate of numbers never passes over a text. */
final class TextAggregatesTest extends FlowTestCase
{
    public static function aggregates(): iterable
    {
        $all = window();

        yield 'sum' => [static fn(DataFrame $f) => $f->aggregate([sum('fee')]), [12.0]];
        yield 'exact sum' => [static fn(DataFrame $f) => $f->aggregate([sum('fee', exact: true)]), [12.0]];
        yield 'average' => [static fn(DataFrame $f) => $f->groupBy('desk')->aggregate(average('fee')), [3.0, 6.0]];
        yield 'median' => [static fn(DataFrame $f) => $f->aggregate([max('desk'), median('fee')]), [4.0]];
        yield 'stddev' => [static fn(DataFrame $f) => $f->aggregate([sum('fee'), stddev('fee')]), [2.0]];
        yield 'window sum' => [
            static fn(DataFrame $f) => $f->withColumn('x', sum('fee')->over($all))->limit(1),
            [12.0],
        ];
        yield 'window average' => [
            static fn(DataFrame $f) => $f->withColumn('fee', average('fee')->over($all))->limit(1),
            [4.0],
        ];
        yield 'pivot' => [
            static fn(DataFrame $f) => $f->groupBy([])->pivot(ref('desk'), pivot_values('a'))->aggregate(sum('fee')),
            [6.0],
        ];
    }

    /** @dataProvider aggregates */
    #[DataProvider('aggregates')]
    public function test_numbers_count_and_other_text_throws(Closure $aggregate, array $expected): void
    {
        self::assertSame($expected, array_map(static fn(array $row) => end(
            $row,
        ), $aggregate(self::fees('4.0'))->fetch()->toArray()));

        foreach (['waived', '£4.00', '1,400.00', '(4.00)', '4-', ''] as $text) {
            self::assertFails(
                EvaluationException::class,
                ['Row 2', 'fee: ', "\"{$text}\"", 'withNullValues()'],
                $aggregate(self::fees($text))->fetch(...),
            );
        }
    }

    public function test_the_text_stays_for_keys_and_other_aggregates(): void
    {
        $rows = self::fees('04')
            ->groupBy('fee')
            ->aggregate(sum(ref('fee')->as('numbers')), sum('fee'), first('fee'))
            ->fetch();

        self::assertSame(['fee' => '04', 'numbers' => 4.0, 'fee_sum' => 4.0, 'fee_first' => '04'], $rows->values(2));
    }

    public function test_text_is_converted_by_a_kernel(): void
    {
        self::requireExtension();
        $frame = self::fees('4')->aggregate([sum('fee')]);

        self::assertStringNotContainsString('kernel', $frame->explain()->toString(Stage::execution));
    }

    public function test_the_way_out_that_the_message_names(): void
    {
        $frame = self::fees('waived')->withColumn('fee', optional(ref('fee')->cast('float')));

        self::assertSame(
            [['fee_sum' => 8.0]],
            $frame
                ->aggregate([sum('fee')])
                ->fetch()
                ->toArray(),
        );
    }

    private static function fees(string $third): DataFrame
    {
        return self::flow()
            ->read(from_array(
                [
                    ['desk' => 'a', 'fee' => '2'],
                    ['desk' => 'b', 'fee' => null],
                    ['desk' => 'a', 'fee' => $third],
                    ['desk' => 'b', 'fee' => '6e0'],
                ],
                schema(str_schema('desk'), str_schema('fee', true)),
            ));
    }
}
