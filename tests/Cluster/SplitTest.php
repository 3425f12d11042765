<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\Foundation\Exception\ClusterException;
use Flow\ETL\Planning\Logical\Stage;
use Flow\ETL\Planning\Logical\Trigger;
use Flow\Tests\Cluster\Support\Shop;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\Adapter\Text\from_text;
use function Flow\ETL\DSL\count;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\skip_rows_handler;
use function Flow\ETL\DSL\spark;
use function Flow\ETL\DSL\sum;

/** What is sent and what is refused is known without a cluster. A socket stands in for it, and must get no call. */
final class SplitTest extends FlowTestCase
{
    /** @var resource */
    private $socket;

    private string $address;

    private Shop $shop;

    protected function setUp(): void
    {
        self::requireExtension();
        $this->socket = stream_socket_server('tcp://127.0.0.1:0');
        $this->address = stream_socket_get_name($this->socket, false);
        $this->shop = new Shop($this->path());
    }

    protected function assertPostConditions(): void
    {
        [$waiting, $none] = [[$this->socket], null];

        self::assertSame(0, is_resource($this->socket) ? stream_select($waiting, $none, $none, 0) : 0);
    }

    public function test_explain_shows_the_split_the_reason_and_the_sql_but_no_token(): void
    {
        $flow = data_frame(self::config()->cluster(spark("sc://{$this->address}/;token=hush-hush")));
        $plan = $this->shop
            ->orders($flow)
            ->filter(ref('country')->equals("P'L"))
            ->groupBy('customer')
            ->aggregate(sum('total'))
            ->filter(static fn(array $row): bool => $row['total_sum'] > 3)
            ->sortBy('customer')
            ->explain();

        foreach ([$plan->toString(), $plan->toString(Stage::execution)] as $text) {
            self::assertMatchesRegularExpression(
                '/GroupByAggregationProcessor\W+Runs: on the cluster\W+SQL:\W+WITH .* GROUP BY /s',
                $text,
            );
            self::assertStringContainsString(":p1 = \"P'L\"", $text);
            self::assertStringContainsString('Stays local: it runs PHP code', $text);
            self::assertStringContainsString('Stays local: it follows a local step', $text);
            self::assertStringNotContainsString('hush', $text);
        }
    }

    public function test_rows_carry_their_order_only_where_it_shows(): void
    {
        $flow = $this->remote();
        $groups = $this->shop
            ->orders($flow)
            ->join($this->shop->customers($flow), join_on(['customer' => 'customer']), 'inner')
            ->groupBy(['name', 'country'])
            ->aggregate(count());

        self::assertStringContainsString('min(', self::plan($groups));
        self::assertStringContainsString('min(', self::plan($groups->sortBy('name')));
        self::assertStringNotContainsString('min(', self::plan($groups->sortBy(['country', 'name'])));
        self::assertStringNotContainsString('min(', self::plan($groups, Trigger::count));
        self::assertStringNotContainsString('ORDER BY', self::plan($groups->sortBy('name'), Trigger::count));
    }

    public function test_spark_plans_its_own_joins(): void
    {
        $orders = $this->shop->orders($this->remote());
        $some = $orders->filter(ref('total')->equals(3));
        $plan = $some
            ->join($orders, join_on(['id' => 'id'], 'a_'), 'inner')
            ->join($some, join_on(['id' => 'id'], 'b_'), 'inner')
            ->explain()
            ->toString();

        self::assertDoesNotMatchRegularExpression('/Hold|Key filter|Build side|Stays local/', $plan);
    }

    public static function localSteps(): array
    {
        $keeps = static fn(array $row): bool => $row !== [];

        return [
            'a closure' => [static fn($orders) => $orders->filter($keeps), 'it runs PHP code'],
            'a closure with no type' => [
                static fn($orders) => $orders->withColumn('x', static fn(array $row) => $row['id']),
                'cannot run on the cluster',
            ],
            'a closure on the right of a join' => [
                static fn($orders) => $orders->limit(1)->join(
                    $orders->filter($keeps),
                    join_on(['id' => 'id'], 'r_'),
                    'inner',
                ),
                'it runs PHP code',
            ],
            'an error handler' => [static fn($orders) => $orders->onError(skip_rows_handler()), 'the error handler'],
            'a check' => [
                static fn($orders) => $orders->check(['positive' => ref('total')->greaterThan(-1)]),
                'cannot run on the cluster',
            ],
            'one batch' => [static fn($orders) => $orders->collect(), 'it sets the batches'],
        ];
    }

    /** @dataProvider localSteps */
    #[DataProvider('localSteps')]
    public function test_a_local_step_does_not_pull_a_large_source(Closure $steps, string $reason): void
    {
        $frame = $steps($this->shop->orders($this->remote(100)))->write(to_parquet($this->path('out/all.parquet')));

        self::assertFails(
            ClusterException::class,
            [$reason, 'through this machine', 'withLocalLimit()'],
            $frame->write(to_csv($this->path('out/all.csv')))->run(...),
        );
        self::assertDirectoryDoesNotExist($this->path('out'));
    }

    public function test_a_large_file_that_spark_cannot_read_is_not_read_here_either(): void
    {
        $frame = $this
            ->remote(100)
            ->read(from_text($this->file('lines.txt', str_repeat("line\n", 100))))
            ->groupBy('text')
            ->aggregate(count());

        self::assertStringContainsString('Refused: it would pull up to 500 bytes', self::plan($frame));
        self::assertFails(
            ClusterException::class,
            ['TextExtractor', '500 bytes', 'limit is 100 bytes'],
            $frame->fetch(...),
        );
    }

    public function test_a_group_a_limit_or_an_upload_keeps_a_local_step_small(): void
    {
        $flow = $this->remote(100);
        [$orders, $keeps] = [$this->shop->orders($flow), static fn(array $row): bool => $row !== []];

        foreach ([
            $orders->groupBy('country')->aggregate(count())->filter($keeps),
            $orders->limit(5)->filter($keeps),
            $orders->batchSize(5),
            $orders->join($this->shop->customers($flow)->filter($keeps), join_on(['customer' => 'customer']), 'left'),
        ] as $frame) {
            self::assertStringContainsString('Stays local', self::plan($frame));
            self::assertStringNotContainsString('Refused', self::plan($frame));
        }
    }

    public function test_a_cluster_that_is_not_there_is_an_error_even_if_all_rows_are_here(): void
    {
        fclose($this->socket);
        $rows = $this->remote()->read(from_array([['id' => 1]]));

        self::assertFails(
            ClusterException::class,
            $this->address,
            $rows->write(to_csv($this->path('out.csv')))->run(...),
        );
        self::assertFileDoesNotExist($this->path('out.csv'));
    }

    private function remote(int $localLimit = 1_000_000): Flow
    {
        return data_frame(self::config()->cluster(spark("sc://{$this->address}")->withLocalLimit($localLimit)));
    }

    private static function plan(DataFrame $frame, Trigger $trigger = Trigger::rows): string
    {
        return $frame->explain($trigger)->toString(Stage::execution);
    }
}
