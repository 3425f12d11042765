<?php

declare(strict_types=1);

namespace Flow\Tests\Reshaping;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\MemoryBudgetException;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\hash_repartition;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;
use function Flow\ETL\DSL\window;

final class EqualKeysTest extends FlowTestCase
{
    public function test_the_first_row_of_each_key_stays(): void
    {
        $frame = self::flow()
            ->read(from_array([
                ['id' => 1, 'a' => 'x', 'b' => 'yz'],
                ['id' => 2, 'a' => 'xy', 'b' => 'z'],
                ['id' => 3, 'a' => null, 'b' => 'z'],
                ['id' => 4, 'a' => '', 'b' => 'z'],
                ['id' => 5, 'a' => null, 'b' => 'z'],
                ['id' => 6, 'a' => 'x', 'b' => 'yz'],
            ]));

        self::assertSame([1, 2, 3, 4], $frame->dropDuplicates('a', ref('b'))->fetch()->reduceToArray('id'));
        self::assertSame([1, 2], $frame->dropDuplicates('b')->fetch()->reduceToArray('id'));
        self::assertFails(InvalidArgumentException::class, 'at least one column', $frame->dropDuplicates(...));
    }

    public function test_a_key_is_one_batch_whatever_its_size(): void
    {
        $path = $this->file(
            'in.csv',
            "id,key\n"
                . implode('', array_map(
                    static fn(int $id) => "{$id}," . (($id % 100) === 1 ? 'rare' : 'usual') . "\n",
                    range(0, 2499),
                )),
        );
        $batches = iterator_to_array(
            self::flow()->read(from_csv($path))->repartition('key')->withColumn('next', ref('id')->plus(1))->get(),
            false,
        );

        self::assertSame([2475, 25], array_map(\count(...), $batches));
        self::assertSame(range(1, 2401, 100), $batches[1]->reduceToArray('id'));
    }

    public function test_a_tiny_budget_gives_the_same_rows(): void
    {
        $data = array_map(
            static fn(int $id) => ['id' => $id, 'key' => ($id % 3) === 0 ? null : ($id * 7) % 1300],
            range(0, 4999),
        );
        $verbs = [
            static fn(DataFrame $frame) => $frame->dropDuplicates('key'),
            static fn(DataFrame $frame) => $frame->repartition('key'),
            static fn(DataFrame $frame) => $frame->withColumn(
                'total',
                sum('id')->over(window()->partitionBy(ref('key'))->orderBy('id')),
            ),
        ];

        foreach ($verbs as $verb) {
            $rows = static fn(string $memory) => $verb(
                data_frame(self::config()->maxMemory($memory))->read(from_array($data)),
            )
                ->sortBy('id')
                ->fetch()
                ->toArray();

            self::assertSame($rows('1G'), $rows('20K'));
        }
    }

    public function test_a_spilled_key_is_still_one_batch(): void
    {
        $config = self::config()->repartition(hash_repartition()->memoryLimit('10K'));
        $data = array_map(static fn(int $id) => ['id' => $id, 'key' => $id % 70], range(0, 2799));
        $keys = [];

        foreach (data_frame($config)->read(from_array($data))->repartition('key')->get() as $rows) {
            $keys[] = $rows->reduceToArray('key')[0];
            self::assertSame(range(end($keys), 2799, 70), $rows->reduceToArray('id'));
        }

        self::assertEqualsCanonicalizing(range(0, 69), $keys);
    }

    public function test_a_key_that_cannot_fit_says_what_to_raise(): void
    {
        $frame = data_frame(config_builder()->backend(new PhpBackend())->maxMemory('1M'))
            ->read(from_array(array_fill(0, 20_000, ['key' => 1])));

        self::assertFails(
            MemoryBudgetException::class,
            ['repartition() key', 'FLOW_MAX_MEMORY'],
            static fn() => $frame->repartition('key')->run(),
        );
        self::assertFails(
            MemoryBudgetException::class,
            ['window partition', '1 MB', 'memoryLimit()', 'maxMemory()', 'FLOW_MAX_MEMORY'],
            static fn() => $frame->withColumn('n', count()->over(window()))->run(),
        );
        self::assertSame(1, $frame->dropDuplicates('key')->count());
    }

    public function test_the_extension_runs_a_window_partition_that_is_too_large_for_php(): void
    {
        self::requireExtension();
        $last = static fn(Backend $backend) => data_frame(config_builder()->backend($backend)->maxMemory('1M'))
            ->read(from_array(array_fill(0, 20_000, ['key' => 1, 'text' => str_repeat('x', 100)])))
            ->withColumn('total', sum('key')->over(window()))
            ->offset(19_999)
            ->fetch()
            ->reduceToArray('total');

        self::assertSame([20_000], $last(new RustBackend()));
        self::assertFails(MemoryBudgetException::class, 'window partition', static fn() => $last(new PhpBackend()));
    }

    public function test_explain_names_the_keys(): void
    {
        $plan = self::flow()
            ->read(from_array([['a' => 1, 'b' => 2]]))
            ->dropDuplicates('a', 'b')
            ->repartition('b')
            ->explain()
            ->toString();

        self::assertMatchesRegularExpression(
            '/#3 Repartition.*Partition by: b.*#2 Distinct.*Distinct on: a, b/s',
            $plan,
        );
    }
}
