<?php

declare(strict_types=1);

namespace Flow\Tests\Spill;

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Runtime\Heartbeat\Heartbeat;
use Flow\ETL\Runtime\Heartbeat\Pulse;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\external_sort;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\sort_by;
use function Flow\ETL\DSL\to_transformation;

/** All the parts of a query draw on one budget. Each side here holds about 4 MB, which alone fits in 16. */
final class SharedBudgetTest extends FlowTestCase
{
    private const ROWS = 4000;

    public function test_branches_hold_little_more_than_one_budget_together(): void
    {
        $heartbeat = new class implements Heartbeat {
            public int $most = 0;

            public function beat(Pulse $pulse): void
            {
                $this->most = max($this->most, $pulse->memoryBytes - memory_get_usage(true) + memory_get_usage());
            }
        };
        $frame = $this->side(self::config()->heartbeat($heartbeat, 0.0001));

        foreach (range(1, 12) as $branch) {
            $frame = $frame->write(to_transformation(sort_by('text'), to_csv($this->path("{$branch}.csv"))));
        }

        gc_collect_cycles();
        $before = memory_get_usage();
        $frame->run();

        // The beats are samples, which may miss the peak, but not all of one side.
        self::assertGreaterThan(4_000_000, $heartbeat->most - $before);
        self::assertLessThan(36_000_000, $heartbeat->most - $before);
        self::assertFileEquals($this->path('1.csv'), $this->path('12.csv'));
        self::assertSame(filesize($this->path('side.csv')), filesize($this->path('12.csv')));
    }

    /** The sort runs in PHP on either backend, because of its storage, and the joins before it hold their tables. */
    public function test_step_in_php_spills_sooner_while_joins_hold_the_budget(): void
    {
        $spilledAfter = function (int $joins): int {
            $frame = $this->side();

            for ($join = 0; $join < $joins; $join++) {
                $frame = $frame->join($this->side(), join_on(['id' => 'id', 'text' => 'text']));
            }

            $storage = new CountingStorage();
            $ids = $frame->sortBy('id', external_sort()->storage($storage))->fetch()->reduceToArray('id');
            self::assertSame(range(1, self::ROWS), $ids);

            return $storage->appended;
        };

        self::assertSame(0, $spilledAfter(0));
        self::assertSame(self::ROWS, $spilledAfter(3));
    }

    public function test_queries_of_one_config_each_have_a_budget_of_their_own(): void
    {
        $storage = new CountingStorage();
        $frame = $this->side(self::config()->sort(external_sort()->storage($storage)))->sortBy('text');
        $open = array_map(static fn(DataFrame $same) => $same->get(), array_fill(0, 6, $frame));

        self::assertSame(array_fill(0, 6, true), array_map(static fn($batches): bool => $batches->valid(), $open));
        self::assertSame(0, $storage->appended);
    }

    private function side(?ConfigBuilder $config = null): DataFrame
    {
        if (!is_file($this->path('side.csv'))) {
            $line = static fn(int $id): string => "{$id},x" . str_repeat(md5("{$id}"), 25) . "\n";
            $this->file('side.csv', "id,text\n" . implode('', array_map($line, range(1, self::ROWS))));
        }

        return data_frame(($config ?? self::config())->maxMemory('16M')->threads(2))
            ->read(from_csv($this->path('side.csv')));
    }
}
