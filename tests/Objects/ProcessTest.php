<?php

declare(strict_types=1);

namespace Flow\Tests\Objects;

use Flow\Tests\Hosts\FpmServer;
use Flow\Tests\Support\Php;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;

use function Flow\ETL\Adapter\Parquet\to_parquet;

/** @group once */
#[Group('once')]
final class ProcessTest extends ObjectsTestCase
{
    private $output;
    private $process;

    protected function setUp(): void
    {
        if (!is_dir('/proc/self/task')) {
            self::markTestSkipped('Needs /proc.');
        }

        $this->on();
    }

    /** PHP's timer ends a script by sending it SIGPROF. */
    public static function interruptions(): iterable
    {
        return ['a signal' => ['SIGINT', 'interrupted'], 'the time limit' => ['SIGPROF', '%AMaximum execution time%a']];
    }

    public static function lateWriters(): iterable
    {
        return [
            'refused' => ['exception_if_exists', '%Aalready exists%a', ['k=b/f.csv'], 6],
            'ignored' => ['ignore', '', ['k=a/f.csv', 'k=b/f.csv'], 6],
            'overwritten' => ['overwrite', '', ['k=a/f.csv', 'k=b/f.csv'], 9_000_905],
        ];
    }

    public function test_a_run_that_touches_no_store_starts_no_runtime(): void
    {
        $this->root = $this->path();

        self::assertStringMatchesFormat('3[%d,0]', $this->start('localRun')->finish());
    }

    public function test_parent_and_child_both_go_on_after_a_fork(): void
    {
        self::assertSame('3 2 3 status 0 2 3', $this->start('fork')->finish());
    }

    /** @dataProvider interruptions */
    #[DataProvider('interruptions')]
    public function test_a_read_stops_while_the_store_is_silent(string $signal, string $output): void
    {
        self::write([['id' => 1]], to_parquet("{$this->root}/in.parquet", filesystem: $this->direct));

        foreach (['~list-type~', '~bytes=~'] as $request) {
            $before = count($this->proxy->fail([[$request, 'hang']])->requests('~!hang~'));
            $this->start('interrupted', 'scan');
            self::await(fn(): bool => count($this->proxy->requests('~!hang~')) > $before);
            proc_terminate($this->process, constant($signal));

            self::assertStringMatchesFormat($output, $this->finish());
        }
    }

    /** @dataProvider interruptions */
    #[DataProvider('interruptions')]
    public function test_a_write_that_is_stopped_takes_back_its_objects_and_its_parts(
        string $signal,
        string $output,
    ): void {
        $this->proxy->fail([['~partNumber=2~', 'hang']]);
        $this->start('interrupted', 'upload');
        self::await(fn(): bool => $this->proxy->requests('~!hang~') !== [] && $this->keys() === ['k=a/f.csv']);
        self::assertCount(1, $this->openUploads('k=b'));
        proc_terminate($this->process, constant($signal));

        self::assertStringMatchesFormat($output, $this->finish());
        self::assertSame([[], []], [$this->keys(), $this->openUploads('k=b')]);
    }

    /** @dataProvider lateWriters */
    #[DataProvider('lateWriters')]
    public function test_a_name_is_taken_at_the_last_moment(string $mode, string $output, array $keys, int $size): void
    {
        $this->proxy->fail([['~^POST.*uploadId~', 'hold', 1]]);
        $this->start('upload', $mode);
        self::await(fn(): bool => $this->proxy->requests('~!hold~') !== []);
        $this->put('k=b/f.csv', 'theirs');
        $this->proxy->release();

        self::assertStringMatchesFormat($output, $this->finish());
        self::assertSame([$keys, $size], [$this->keys(), strlen($this->content('k=b/f.csv'))]);
    }

    public function test_a_file_of_five_times_the_budget_goes_up_and_down(): void
    {
        $this->proxy = null;
        $figures = explode(' ', $this->start('large')->finish());

        self::assertSame(['3', '120012005', '12000'], array_slice($figures, 0, 3));
        self::assertLessThan(80, (int) $figures[3]);
    }

    public function test_a_web_worker_keeps_its_threads_from_request_to_request(): void
    {
        if (FpmServer::binary() === null) {
            self::markTestSkipped('Needs php-fpm.');
        }

        $script = $this->file('index.php', sprintf(
            '<?php require %s; $_ENV = %s; (new %s(%s))->{$_GET["do"]}();',
            var_export(dirname(__DIR__, 2) . '/vendor/autoload.php', true),
            var_export($this->server->variables(), true),
            Jobs::class,
            var_export($this->root, true),
        ));
        $worker = new FpmServer(FpmServer::binary(), $this->path());

        try {
            $answers = array_map(static fn(string $job): string => $worker->get($script, ['do' => $job]), [
                'roundTrip',
                'usage',
                'roundTrip',
                'scan',
                'roundTrip',
                'usage',
            ]);
        } finally {
            $worker->stop();
        }

        self::assertStringContainsString('in.parquet', $answers[3]);
        self::assertSame(['3', '3', '3', $answers[1]], [$answers[0], $answers[2], $answers[4], $answers[5]]);
        self::assertGreaterThan(0, json_decode($answers[1])[1]);
    }

    private function finish(): string
    {
        self::await(fn(): bool => !proc_get_status($this->process)['running']);

        return trim(stream_get_contents($this->output));
    }

    private function start(string $job, string ...$arguments): self
    {
        $code = sprintf(
            'require %s; (new %s($argv[1]))->{$argv[2]}(...array_slice($argv, 3));',
            var_export(dirname(__DIR__, 2) . '/vendor/autoload.php', true),
            Jobs::class,
        );
        $pipes = [];
        $this->process = proc_open(
            [...Php::command(true, ['max_execution_time' => '100']), '-r', $code, $this->root, $job, ...$arguments],
            [1 => ['pipe', 'w'], 2 => ['redirect', 1]],
            $pipes,
            env_vars: $this->server->variables($this->proxy) + getenv(),
        );
        $this->output = $pipes[1];

        return $this;
    }
}
