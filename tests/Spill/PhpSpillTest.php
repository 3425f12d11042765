<?php

declare(strict_types=1);

namespace Flow\Tests\Spill;

use Closure;
use Flow\ETL\API\Config\Algorithm\SortAlgorithmBuilder;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\MemoryBudgetException;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Storage\FilesystemRowsStorage;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Memory\Unit;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\call;
use function Flow\ETL\DSL\collect;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\count_distinct;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\external_sort;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_sequence_number;
use function Flow\ETL\DSL\hash_group_by;
use function Flow\ETL\DSL\hash_join;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\median;
use function Flow\ETL\DSL\memory_sort;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\Types\DSL\type_string;

/** How PhpBackend spills. That the rows stay the same is the subject of TinyBudgetTest. */
final class PhpSpillTest extends FlowTestCase
{
    /** Each gets a frame and a function that sets the options of an algorithm. */
    public static function steps(): iterable
    {
        yield 'sort' => [static fn(DataFrame $frame, Closure $set) => $frame->sortBy('text', $set(external_sort()))];
        yield 'top-N' => [
            static fn(DataFrame $frame, Closure $set) => $frame->sortBy('text', $set(external_sort()))->limit(4000),
        ];
        yield 'sum' => [
            static fn(DataFrame $frame, Closure $set) => $frame
                ->groupBy('id', $set(hash_group_by()))
                ->aggregate(sum('key')),
        ];
        yield 'median' => [
            static fn(DataFrame $frame, Closure $set) => $frame
                ->groupBy('id', $set(hash_group_by()))
                ->aggregate(median('key')),
        ];
        yield 'join' => [
            static fn(DataFrame $frame, Closure $set) => $frame->join(
                $frame,
                join_on(['id' => 'id'], 'r_'),
                'full',
                $set(hash_join()),
            ),
        ];
        yield 'join of one key' => [
            static fn(DataFrame $frame, Closure $set) => $frame->limit(1)->join(
                $frame,
                join_on(['key' => 'key'], 'r_'),
                'full',
                $set(hash_join()),
            ),
        ];
    }

    /** @dataProvider steps */
    #[DataProvider('steps')]
    public function test_what_is_spilled_is_gone_after_success_failure_and_abandonment(Closure $step): void
    {
        $storage = new CountingStorage();
        $frame = $step(self::rows(5000), static fn($algorithm) => $algorithm
            ->memoryLimit(Unit::fromKb(300))
            ->storage($storage));

        self::assertGreaterThanOrEqual(4000, $frame->count());
        self::assertGreaterThan(0, $storage->appended);
        self::assertSame([], $storage->entries);

        // Past the first batch, which a group-by gives before it reads what it spilled.
        $failing = $frame->offset(1500)->withColumn('bad', ref('id')->divide(0));
        // @mago-expect lint:no-ini-set -- the setting is what is being tested
        $ignoredArguments = ini_set('zend.exception_ignore_args', '0');

        try {
            // Its trace now holds the arguments of the step that failed.
            $kept = self::assertFails(EvaluationException::class, 'zero', $failing->run(...));
        } finally {
            // @mago-expect lint:no-ini-set -- as above
            ini_set('zend.exception_ignore_args', $ignoredArguments);
        }

        self::assertSame([], $storage->entries, $kept->getMessage());

        $batches = $frame->get();
        $batches->current();
        self::assertNotSame([], $storage->entries);
        unset($batches);
        self::assertSame([], $storage->entries);
    }

    /** @dataProvider steps */
    #[DataProvider('steps')]
    public function test_spill_files_are_few_and_have_no_name(Closure $step): void
    {
        $directory = $this->path('spill');
        $before = count(get_resources('stream'));
        $most = 0;

        foreach ($step(self::rows(5000), static fn($algorithm) => $algorithm
            ->memoryLimit('300K')
            ->storage(new FilesystemRowsStorage(cacheDir: $directory)))->get() as $_) {
            $most = max($most, count(get_resources('stream')) - $before);
            self::assertSame(['.', '..'], scandir($directory));
        }

        self::assertContains($most, [1, 2, 3, 4]);
        self::assertCount($before, get_resources('stream'));
    }

    /** @dataProvider steps */
    #[DataProvider('steps')]
    public function test_nothing_is_spilled_within_the_budget(Closure $step): void
    {
        $storage = new CountingStorage();
        $step(self::rows(5000), static fn($algorithm) => $algorithm
            ->memoryLimit(Unit::fromMb(20))
            ->storage($storage))->run();

        self::assertSame(0, $storage->appended);
    }

    /** @dataProvider steps */
    #[DataProvider('steps')]
    public function test_memory_stays_near_the_budget(Closure $step): void
    {
        $frame = $step(self::rows(30_000, width: 500), static fn($algorithm) => $algorithm
            ->memoryLimit('3M')
            ->batchSize(200));
        $before = memory_get_usage();
        memory_reset_peak_usage();
        $frame->run();

        self::assertLessThan(8_000_000, memory_get_peak_usage() - $before);
    }

    public function test_a_large_group_fails_only_if_its_aggregate_keeps_too_much(): void
    {
        $groups = self::rows(30_000, width: 100)->groupBy('key', hash_group_by()->memoryLimit('1M'));

        self::assertSame([[1, 1]], $groups->aggregate(count_distinct('key'))->fetch()->toArray(withKeys: false));
        self::assertFails(
            MemoryBudgetException::class,
            ['1 MB', 'memoryLimit()', 'FLOW_MAX_MEMORY'],
            $groups->aggregate(collect('text'))->run(...),
        );
    }

    public function test_a_verb_uses_its_own_algorithm_then_that_of_the_config_then_the_budget_of_the_run(): void
    {
        $memory = static function (ConfigBuilder $config, ?SortAlgorithmBuilder $algorithm = null): ?string {
            $plan = data_frame($config->maxMemory('7M'))
                ->read(from_array([['id' => 1]]))
                ->sortBy('id', $algorithm)
                ->explain()
                ->toString(Stage::physical);

            return preg_match('/Memory: (.*)/', $plan, $found) === 1 ? $found[1] : null;
        };
        $configured = static fn() => config_builder()->sort(external_sort()->memoryLimit(Unit::fromString('5MB')));

        self::assertSame('7 MB', $memory(config_builder()));
        self::assertSame('5 MB', $memory($configured()));
        self::assertSame('7 MB', $memory($configured()->reset()));
        self::assertSame('2000 MB', $memory($configured(), external_sort()->memoryLimit(Unit::fromGb(2))));
        self::assertNull($memory($configured(), memory_sort()));
    }

    public function test_options_out_of_range_are_refused(): void
    {
        self::assertFails(
            InvalidArgumentException::class,
            ['memoryLimit()', '"lots"'],
            static fn() => hash_join()->memoryLimit('lots'),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'memoryLimit()',
            static fn() => hash_join()->memoryLimit(Unit::fromBytes(0)),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'bucketsCount()',
            static fn() => hash_group_by()->bucketsCount(0),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'batchSize()',
            static fn() => external_sort()->batchSize(-1),
        );
    }

    private static function rows(int $count, int $width = 40): DataFrame
    {
        return data_frame(config_builder()->backend(new PhpBackend()))
            ->read(from_sequence_number('id', 1, $count))
            ->withColumn('key', lit(1))
            ->withColumn('text', call(static fn(int $id) => str_pad(md5((string) $id), $width), type_string(), [ref(
                'id',
            )]));
    }
}
