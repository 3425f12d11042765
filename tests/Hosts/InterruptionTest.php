<?php

declare(strict_types=1);

namespace Flow\Tests\Hosts;

use Flow\Tests\Support\Confined;
use Flow\Tests\Support\FlowTestCase;
use PHPUnit\Framework\Attributes\DataProvider;

/** Signals, PHP's limits and callbacks, in the middle of a run. */
final class InterruptionTest extends FlowTestCase
{
    public static function stages(): iterable
    {
        return ['sort' => ['sort'], 'group' => ['group']];
    }

    public static function values(): iterable
    {
        return ['rows' => ['toArray'], 'strings' => ['text'], 'datetimes' => ['moment']];
    }

    /** @dataProvider stages */
    #[DataProvider('stages')]
    public function test_sigint_stops_a_run_and_leaves_nothing(string $stage): void
    {
        if (!function_exists('pcntl_signal')) {
            self::markTestSkipped('Needs the pcntl extension.');
        }

        $this->input(500_000, copies: 2000);

        self::assertSame('interrupted', $this->job('interrupt', $stage));
        self::assertDirectoryDoesNotExist($this->path('out'));
    }

    /** @dataProvider stages */
    #[DataProvider('stages')]
    public function test_time_limit_stops_a_run_before_php_kills_it(string $stage): void
    {
        $this->input(500_000, copies: 2000);

        self::assertStringMatchesFormat('Fatal error: Maximum execution time of 1 second exceeded in %s', $this->job(
            'run',
            $stage,
            ['max_execution_time' => '1', 'hard_timeout' => '1'],
        ));
        self::assertDirectoryDoesNotExist($this->path('out'));
    }

    /** @dataProvider values */
    #[DataProvider('values')]
    public function test_result_beyond_memory_limit_is_the_usual_fatal_error(string $method): void
    {
        $this->input(500_000, copies: 4);

        self::assertStringMatchesFormat('Fatal error: Allowed memory size of 33554432 bytes exhausted %s', $this->job(
            'fetchAll',
            $method,
            ['memory_limit' => '32M'],
        ));
        self::assertSame([], glob($this->path('out/.flow-tmp-*')));
    }

    public function test_callback_that_throws_or_exits_leaves_nothing(): void
    {
        $this->input(50_000);

        self::assertSame('thrown 1250025000', $this->job('callBack', 'throw'));
        self::assertSame('left', $this->job('callBack', 'exit'));
        self::assertDirectoryDoesNotExist($this->path('out'));
    }

    public function test_callback_may_run_another_pipeline(): void
    {
        $this->input(50_000);

        self::assertSame('1250025000', $this->job('callBack', 'run'));
        self::assertCount(50_001, file($this->path('out/copy.csv')));
    }

    private function input(int $rows, int $copies = 1): void
    {
        $first = $this->file('in/0.csv', "id\n" . implode("\n", range(1, $rows)));

        for ($number = 1; $number < $copies; $number++) {
            link($first, $this->path("in/{$number}.csv"));
        }
    }

    private function job(string $method, string $argument, array $settings = []): string
    {
        return Confined::call([InterruptionJobs::class, $method], [$this->path(), $argument], $settings);
    }
}
