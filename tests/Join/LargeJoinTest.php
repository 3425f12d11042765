<?php

declare(strict_types=1);

namespace Flow\Tests\Join;

use DateTimeImmutable;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Planning\Optimizer\Optimizer;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\JoinRules;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\skip_rows_handler;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\to_array;

/** The rules that plan joins by size. They are made to take a few rows for many. */
final class LargeJoinTest extends FlowTestCase
{
    public function test_the_plan_shows_the_order_and_the_filters_along_a_chain(): void
    {
        $frame = self::sales(40)
            ->join(self::frame('shop', range(0, 9), [
                'town' => static fn(int $shop): int => $shop % 3,
            ]), join_on(['shop' => 'shop']), 'inner')
            ->join(self::frame('town', [2]), join_on(['town' => 'town']), 'left_semi');

        self::assertSame(
            [
                'Key filter: shop in shop of input 2',
                'Runs early: as input 2',
                'Key filter: town in town of input 1',
                'Runs early: as input 1',
            ],
            self::choices($frame),
        );
        self::assertSame([2, 5, 8, 12], $frame->limit(4)->fetch()->reduceToArray('sale'));
    }

    public function test_small_inputs_and_runs_under_a_handler_are_left_alone(): void
    {
        $joined = static fn(ConfigBuilder $config) => self::sales(40, $config)
            ->join(self::frame('shop', [1]), join_on(['shop' => 'shop']), 'inner');

        self::assertSame([], self::choices($joined(self::config())));
        self::assertSame([], self::choices($joined(self::eager())->onError(skip_rows_handler())));
    }

    public static function partitions(): iterable
    {
        yield 'text' => [['a', 'b', 'c'], 'b'];
        yield 'text against integers' => [['1', '02', '3'], 2];
        yield 'text against dates' => [
            ['2024-01-01', '2024-01-02', '2024-01-03'],
            new DateTimeImmutable('2024-01-02 UTC'),
        ];
    }

    /** @dataProvider partitions */
    #[DataProvider('partitions')]
    public function test_a_partition_without_a_match_is_not_read(array $values, mixed $key): void
    {
        foreach (['10', '20', 'broken'] as $position => $amount) {
            $this->file("lake/part={$values[$position]}/a.csv", "amount\n" . str_repeat("{$amount}\n", 20));
        }

        $keys = self::frame('wanted', [$key]);
        $frame = data_frame(self::eager())
            ->read(from_csv($this->path('lake/part=*/*.csv'))->withSchema(schema(int_schema('amount'))))
            ->join(
                is_object($key) ? $keys->withColumn('wanted', ref('wanted')->cast('date')) : $keys,
                join_on(['part' => 'wanted']),
                'left_semi',
            )
            ->aggregate(sum('amount'));

        self::backend()->isNative()
            ? self::assertSame([['amount_sum' => 400]], $frame->fetch()->toArray())
            : self::assertFails(CorruptedRecordException::class, 'broken', $frame->fetch(...));
    }

    public function test_parquet_is_skipped_by_its_bounds(): void
    {
        self::requireExtension();
        self::sales(40)
            ->write(to_parquet($this->path('sales/{part}.parquet'))->withMaxRowsPerFile(10))
            ->run();
        $last = (string) max(glob($this->path('sales/*.parquet')));
        file_put_contents($last, substr_replace(file_get_contents($last), str_repeat("\xff", 40), 4, 40));
        $joined = fn(int $sale): DataFrame => data_frame(self::eager())
            ->read(from_array([['sale' => $sale]]))
            ->join(data_frame()->read(from_parquet($this->path('sales'))), join_on(['sale' => 'sale']));

        self::assertFails(InvalidFileFormatException::class, 'valid Parquet', $joined(35)->fetch(...));

        if (self::backend()->isNative()) {
            self::assertSame([['sale' => 13, 'shop' => 3]], $joined(13)->fetch()->toArray());
        }
    }

    public function test_a_key_filter_skips_no_write_and_no_failure(): void
    {
        $written = [];
        $join = static fn(DataFrame $sales): DataFrame => $sales->join(
            self::frame('shop', [1]),
            join_on(['shop' => 'shop']),
            'inner',
        );
        $join(self::sales(40)->write(to_array($written)))->run();

        self::assertCount(40, $written);
        self::assertFails(
            EvaluationException::class,
            'zero',
            $join(self::sales(40)->withColumn('x', lit(1)->divide(ref('sale')->minus(22))))->run(...),
        );
    }

    public function test_a_left_side_that_runs_early_fails_only_where_it_would_have(): void
    {
        $frame = self::frame('shop', [1, 2, 0])
            ->withColumn('x', lit(1)->divide(ref('shop')))
            ->join(self::sales(40), join_on(['shop' => 'shop']), 'left_semi');

        self::assertContains('Runs early: as input 1', self::choices($frame));
        self::assertSame([1, 2], $frame->limit(2)->fetch()->reduceToArray('shop'));
        self::assertFails(EvaluationException::class, 'zero', $frame->fetch(...));
    }

    public function test_groups_keep_their_order_when_the_left_side_is_hashed(): void
    {
        $frame = self::frame('shop', [7, 42, 2])
            ->join(self::sales(40), join_on(['shop' => 'shop']))
            ->withColumn('half', ref('sale')->lessThan(20))
            ->groupBy(['shop', 'half'])
            ->aggregate(count());

        self::assertContains('Build side: left', self::choices($frame));
        self::assertSame(
            [[7, true, 2], [7, false, 2], [42, null, 1], [2, true, 2], [2, false, 2]],
            $frame->fetch()->toArray(withKeys: false),
        );
    }

    public function test_an_error_after_a_hashed_left_side_names_the_first_bad_row(): void
    {
        $failure = static fn(ConfigBuilder $config): string => self::assertFails(
            EvaluationException::class,
            'zero',
            data_frame($config)
                ->read(from_array([['shop' => 7], ['shop' => 2]]))
                ->join(self::sales(40), join_on(['shop' => 'shop']))
                ->withColumn('x', ref('sale')->divide(ref('sale')->minus(37)->multiply(ref('sale')->minus(2))))
                ->aggregate(sum('x'))->fetch(...),
        )
            ->getMessage();

        self::assertSame($failure(self::config()->optimizer(new Optimizer())), $failure(self::eager()));
    }

    public function test_a_frame_that_is_used_twice_gives_each_reader_its_columns(): void
    {
        $few = self::sales(40)->filter(ref('sale')->lessThan(4));
        $frame = $few->select('shop')->crossJoin($few->aggregate(sum('sale')));

        self::assertSame(
            ['Computed once: as shared frame 1', 'Computed once: as shared frame 1'],
            self::choices($frame),
        );
        self::assertSame([[0, 6], [1, 6], [2, 6], [3, 6]], $frame->fetch()->toArray(withKeys: false));
    }

    private static function eager(): ConfigBuilder
    {
        return self::config()->optimizer(JoinRules::from(10));
    }

    private static function sales(int $count, ?ConfigBuilder $config = null): DataFrame
    {
        return data_frame($config ?? self::eager())
            ->read(from_array(array_map(
                static fn(int $sale): array => ['sale' => $sale, 'shop' => $sale % 10],
                range(0, $count - 1),
            )));
    }

    /** @param array<string, callable> $derived */
    private static function frame(string $column, array $values, array $derived = []): DataFrame
    {
        $row = static fn(mixed $value): array => [
            $column => $value,
            ...array_map(static fn(callable $derive): mixed => $derive($value), $derived),
        ];

        return data_frame(self::eager())->read(from_array(array_map($row, $values)));
    }

    /** @return list<string> */
    private static function choices(DataFrame $frame): array
    {
        preg_match_all(
            '/(?:Key filter|Runs early|Build side|Computed once): .*/',
            $frame->explain()->toString(),
            $found,
        );

        return $found[0];
    }
}
