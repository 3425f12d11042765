<?php

declare(strict_types=1);

namespace Flow\Tests\Spill;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\MemoryBudgetException;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\count_distinct;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\hash_group_by;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\quantile;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\when;
use function Flow\ETL\DSL\window;
use function Flow\Types\DSL\type_decimal;

/** Quantiles and distinct counts of a group whose values outgrow the budget. An ample budget gives the answers. */
final class LargeGroupTest extends FlowTestCase
{
    public static function queries(): iterable
    {
        $n = ref('n');

        yield 'describe' => [
            static fn(DataFrame $frame) => $frame
                ->select($n, $n->mod(9001)->cast('string')->concat(' is a rather long text')->as('text'))
                ->describe()
                ->drop('mean', 'stddev'),
        ];

        yield 'floats of every kind' => [
            static fn(DataFrame $frame) => $frame->withColumn('x', when(
                $n->lessThan(900),
                when($n->lessThan(600), when($n->isOdd(), lit(-0.0), lit(0.0)), when($n->isOdd(), lit(NAN), lit(-INF))),
                when($n->mod(7)->notEquals(0), $n->minus(400_000)->divide(3.0)),
            ))->aggregate(
                count_distinct('x'),
                ...array_map(static fn(float $at) => quantile('x', $at)->as("at {$at}"), [0.0, 0.123, 0.4, 0.99, 1.0]),
            ),
        ];

        yield 'decimals, ties and no values' => [
            static fn(DataFrame $frame) => $frame->aggregate(
                quantile($n->minus(500_000)->cast(type_decimal(12, 2)), 0.37),
                median(ref('id')->mod(2)),
                quantile(ref('id')->mod(2), 0.75),
                median('n')->filter($n->lessThan(0)),
                count_distinct('n')->filter($n->lessThan(0)),
                sum('n'),
            ),
        ];

        // The small groups come last, when the large one has spilled as if it were alone in its bucket.
        yield 'a large group before many small ones' => [
            static fn(DataFrame $frame) => $frame
                ->groupBy(when(ref('id')->greaterThan(self::rows() - 300), ref('id'), lit(0))->as('key'))
                ->aggregate(median('n'), quantile('id', 0.9), count_distinct('n'), count())
                ->sortBy('key'),
        ];
    }

    /** @dataProvider queries */
    #[DataProvider('queries')]
    public function test_spilling_changes_no_result(Closure $query): void
    {
        $result = static fn(string $budget): string => var_export($query(self::numbers($budget))->toArray(), true);

        self::assertSame($result('1G'), $result('1M'));
    }

    public function test_copies_of_columns_leave_a_storage(): void
    {
        $storage = new CountingStorage();
        $medians = data_frame(self::config())
            ->read(from_sequence_number('id', 1, 24_000))
            ->groupBy(lit(1)->as('key'), hash_group_by()->memoryLimit('1M')->storage($storage))
            ->aggregate(median('id'), count_distinct('id'));

        self::assertSame([[1, 12_000.5, 24_000]], $medians->fetch()->toArray(withKeys: false));
        self::assertGreaterThan((3 * 24_000) - 1, $storage->appended);
        self::assertSame([], $storage->entries);
    }

    public function test_the_working_arrays_of_a_windowed_quantile_count(): void
    {
        self::requireExtension();
        $frame = data_frame(config_builder()->backend(new RustBackend())->maxMemory('1M'))
            ->read(from_sequence_number('id', 1, 50_000));

        self::assertSame(50_000, $frame->filter(sum('id')->over(window())->greaterThan(0))->count());
        self::assertFails(
            MemoryBudgetException::class,
            'in one partition',
            $frame->filter(median('id')->over(window())->greaterThan(0))->count(...),
        );
    }

    /** A value takes more room in PHP. */
    private static function rows(): int
    {
        return self::backend() instanceof PhpBackend ? 16_000 : 100_000;
    }

    private static function numbers(string $budget): DataFrame
    {
        return data_frame(self::config()->threads(3)->morselRows(4096)->maxMemory($budget))
            ->read(from_sequence_number('id', 1, self::rows()))
            ->withColumn('n', ref('id')->multiply(ref('id'))->multiply(7919)->mod(1_000_003));
    }
}
