<?php

declare(strict_types=1);

namespace Flow\Tests\Streams;

use Closure;
use DomainException;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\ProgressUnit;
use Flow\ETL\Runtime\Heartbeat\Heartbeat;
use Flow\ETL\Runtime\Heartbeat\Pulse;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\progress_bar;
use function Flow\ETL\DSL\ref;

final class HeartbeatTest extends StreamTestCase
{
    /** Shorter than any piece of work, so that every chance to beat is taken. */
    private const ALWAYS = 1e-9;

    /** @var list<Pulse> */
    private array $pulses = [];

    public function test_pulses_follow_a_run_through_its_stages(): void
    {
        $text = self::longCsv(20_000);

        foreach (['a.csv' => $text, 'b.csv.gz' => gzencode($text)] as $name => $bytes) {
            $this->pulses = [];
            data_frame($this->recording())
                ->read(from_csv($this->file($name, $bytes)))
                ->sortBy([ref('name')])
                ->write(to_csv($this->path("out-{$name}")))
                ->run();
            $last = end($this->pulses);
            $read = array_column($this->pulses, 'bytesRead');
            $sorted = $read;
            sort($sorted);

            self::assertSame(range(1, count($this->pulses)), array_column($this->pulses, 'beat'));
            self::assertSame(
                ['Extractor: CSVExtractor', 'Processor: SortProcessor', 'Commit'],
                array_values(array_unique(array_column($this->pulses, 'stage'))),
            );
            self::assertSame([20_000, strlen($bytes)], [$last->rowsRead, $last->totalBytes]);
            self::assertEqualsWithDelta(strlen($bytes), $last->bytesRead, strlen("id,name\n"));
            self::assertSame($sorted, $read);
            self::assertGreaterThanOrEqual($last->memoryBytes, $last->peakMemoryBytes);
        }
    }

    public function test_a_pulse_lists_the_stages_so_far(): void
    {
        data_frame($this->recording())
            ->read(from_csv($path = $this->file('in.csv', self::longCsv(2000))))
            ->sortBy([ref('name')])
            ->write(to_csv($this->path('out.csv')))
            ->run();
        $stages = end($this->pulses)->stages;
        [$read, , $commit] = $stages;

        self::assertSame(['read', 'sort', 'commit'], array_column($stages, 'name', 'id'));
        self::assertSame([2000, ProgressUnit::rows], [$read->count, $read->unit]);
        self::assertStringEndsWith($path, $read->location);
        self::assertSame(
            [$stages[1]->startedAtSeconds, $commit->startedAtSeconds, null],
            array_column($stages, 'endedAtSeconds'),
        );

        // The commit gives no rows, so the run has been idle since it began.
        foreach (array_filter($this->pulses, static fn(Pulse $pulse) => $pulse->stage === 'Commit') as $pulse) {
            self::assertEqualsWithDelta($commit->startedAtSeconds, $pulse->elapsedSeconds - $pulse->idleSeconds, 1e-9);
        }
    }

    public function test_a_spilling_sort_beats_between_its_last_input_and_its_first_output(): void
    {
        $source = from_csv($this->file('in.csv', self::longCsv(20_000)));
        data_frame($this->recording()->maxMemory('300K')->morselRows(500))
            ->read($source)
            ->sortBy([ref('name')])
            ->fetch();

        self::assertNotEmpty(array_filter(
            $this->pulses,
            static fn(Pulse $pulse) => $pulse->stage === 'Processor: SortProcessor' && $pulse->stageRows === 0,
        ));
    }

    public function test_both_sides_of_a_join_count_in_one_series_of_beats(): void
    {
        $right = self::flow()->read(from_array([['key' => 1]]));
        data_frame($this->recording())
            ->read(from_csv($this->file('in.csv', self::CSV)))
            ->join($right, join_on(['id' => 'key']))
            ->fetch();

        self::assertSame(range(1, count($this->pulses)), array_column($this->pulses, 'beat'));
        self::assertSame([3, null], [end($this->pulses)->rowsRead, end($this->pulses)->totalBytes]);
    }

    public function test_nothing_beats_before_the_interval(): void
    {
        data_frame($this->recording(3600))->read(from_array(self::ROWS))->run();

        self::assertSame([], $this->pulses);
        self::assertFails(InvalidArgumentException::class, 'interval', fn() => $this->recording(0));
    }

    public function test_a_failing_heartbeat_stops_the_run(): void
    {
        $failing = self::calling(static fn() => throw new DomainException('lease lost'));
        $run = fn() => data_frame(self::config()->heartbeat($failing, self::ALWAYS))
            ->read(from_csv($this->file('in.csv', self::CSV)))
            ->write(to_csv($this->path('out/rows.csv')))
            ->run();

        self::assertFails(DomainException::class, 'lease lost', $run);
        self::assertDirectoryDoesNotExist($this->path('out'));
    }

    public function test_a_failing_heartbeat_can_be_logged_instead(): void
    {
        $output = self::script(<<<'PHP'
            $failing = new class implements Flow\ETL\Runtime\Heartbeat\Heartbeat {
                public function beat($pulse): void { throw new DomainException('lease lost'); }
            };
            $config = F\config_builder()->heartbeat($failing, 1e-9, Flow\ETL\Runtime\Heartbeat\HeartbeatFailure::log);
            F\data_frame($config)->read(F\from_array([['id' => 7]]))->write(to_csv('php://output'))->run();
            PHP);

        self::assertStringContainsString('DomainException: lease lost', $output);
        self::assertStringContainsString("\n7\n", $output);
    }

    public function test_the_bar_shows_bytes_speed_and_time_left(): void
    {
        $stream = fopen('php://memory', 'w+');
        $bar = progress_bar($stream);
        $bar->beat(new Pulse(1, 30, 600_000, 'Extractor: CSVExtractor', 0, 0, 0, 250_000_000, 1_000_000_000));
        $bar->beat(new Pulse(2, 4000, 8000, 'Extractor: ArrayExtractor', 0, 0, 0));
        $bar->beat(new Pulse(3, 2, 10, 'Processor: SortProcessor', 0, 0, 0, 90, 90));

        self::assertSame("[====            ]  25%  250.0 MB of 1.0 GB  20,000 rows/s  1:30 left\n"
        . "8,000 rows  2 rows/s  1:06:40\n"
        . "[================] 100%  90 B of 90 B  5 rows/s  Sort\n", stream_get_contents($stream, offset: 0));
    }

    public function test_the_bar_says_how_each_run_ended(): void
    {
        $stream = fopen('php://memory', 'w+');
        $frame = data_frame(self::config()->heartbeat(progress_bar($stream), 3600))->read(from_array(self::ROWS));
        $frame->run();
        self::assertFails(
            DomainException::class,
            [],
            static fn() => $frame->forEach(static fn() => throw new DomainException()),
        );

        self::assertMatchesRegularExpression('/^Done: 2 rows .*\nStopped: 2 rows .*\n$/', stream_get_contents(
            $stream,
            offset: 0,
        ));
    }

    private static function calling(Closure $listener): Heartbeat
    {
        return new class($listener) implements Heartbeat {
            public function __construct(
                private readonly Closure $listener,
            ) {}

            public function beat(Pulse $pulse): void
            {
                ($this->listener)($pulse);
            }
        };
    }

    private function recording(float $everySeconds = self::ALWAYS): ConfigBuilder
    {
        return self::config()->heartbeat(self::calling(fn(Pulse $pulse) => $this->pulses[] = $pulse), $everySeconds);
    }
}
