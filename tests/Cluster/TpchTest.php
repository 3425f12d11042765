<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster;

use Flow\Bench\Joins\Tpch;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\Tests\Cluster\Support\FrameTestCase;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

/** The queries of the benchmark, over data from the generator that FLOW_TEST_TPCHGEN names. */
final class TpchTest extends FrameTestCase
{
    /** Enough for every query to have rows. */
    private const SCALE = 0.05;

    private const SHORT = [13];

    public static function some(): iterable
    {
        foreach (self::SHORT as $number) {
            yield "Q{$number}" => [$number];
        }
    }

    public static function others(): iterable
    {
        foreach (array_diff(range(1, 22), self::SHORT) as $number) {
            yield "Q{$number}" => [$number];
        }
    }

    /** @dataProvider some */
    #[DataProvider('some')]
    public function test_a_query_runs_wholly_on_the_cluster_and_gives_the_local_rows(int $number): void
    {
        $config = self::config()->cluster(self::cluster());
        $directory = self::tables();
        $make = static fn(Flow $flow): DataFrame => (new Tpch($directory, $flow))->{"q{$number}"}();

        self::assertGreaterThan(0, $make(self::flow())->count());
        self::assertStringNotContainsString('Stays local', self::plan(self::assertSameRows($make, $config)));
    }

    /**
     * @dataProvider others
     * @group long
     */
    #[DataProvider('others')]
    #[Group('long')]
    public function test_the_other_queries_do(int $number): void
    {
        $this->test_a_query_runs_wholly_on_the_cluster_and_gives_the_local_rows($number);
    }

    private static function tables(): string
    {
        require_once __DIR__ . '/../../bench/joins/Tpch.php';
        static $directory = null;

        if ($directory !== null) {
            return $directory;
        }

        $generator = (string) getenv('FLOW_TEST_TPCHGEN');

        if ($generator === '') {
            $problem = 'Set FLOW_TEST_TPCHGEN to the path of tpchgen-cli.';
            getenv('FLOW_TEST_CLUSTER') === 'required' ? self::fail($problem) : self::markTestSkipped($problem);
        }

        $path = sys_get_temp_dir() . '/flow-tpch-' . bin2hex(random_bytes(6));
        $command = [$generator, 'parquet', '--quiet', '--scale-factor=' . self::SCALE, "--output-dir={$path}"];
        self::assertSame(0, proc_close(proc_open($command, [], $pipes)));
        register_shutdown_function(static fn() => array_map(unlink(...), glob("{$path}/*")) && rmdir($path));

        return $directory = $path;
    }
}
