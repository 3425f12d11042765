<?php

declare(strict_types=1);

namespace Flow\Tests\CLI;

use PHPUnit\Framework\Attributes\Group;

/** @group slow */
#[Group('slow')]
final class ProcessTest extends CommandTestCase
{
    private const JOB = <<<'PHP'
        <?php
        use function Flow\ETL\Adapter\CSV\{from_csv, to_csv};
        use function Flow\ETL\DSL\{data_frame, ref};
        return data_frame()->read(from_csv('orders.csv'))->filter(ref('id')->greaterThan(1))->write(to_csv('out.csv'));
        PHP;

    public function test_a_wrong_command_line_exits_with_2(): void
    {
        $this->refused(2, 'Did you mean', 'convrt orders.csv out.json', "yes\n");
        $this->refused(2, '"--colour" option does not exist', 'read orders.csv --colour');
        $this->refused(2, '--input-file-limit takes a whole number', 'read orders.csv --input-file-limit=ten');
        $this->refused(2, 'Give --output-file-format', 'convert orders.csv out.dat');
    }

    public function test_a_failure_exits_with_1_and_one_line(): void
    {
        $this->file('throws.php', '<?php throw new LogicException("two\nlines");');
        $this->file('ran.php', '<?php ');

        $this->refused(1, 'missing.csv', 'count missing.csv');
        $this->refused(1, 'LogicException: two\nlines (' . $this->path('throws.php') . ':1)', 'run throws.php');
        $this->refused(1, 'must return a Flow\ETL\API\DataFrame, but returns nothing', 'run ran.php');
    }

    public function test_the_missing_package_is_named_and_the_working_directory_is_not_searched_for_it(): void
    {
        $this->file('Symfony/Component/Console/autoload.php', '<?php echo "planted";');

        $this->refused(1, 'composer require symfony/console', self::command('list', ['include_path' => '.']));
    }

    public function test_run_prints_a_report_or_a_profile_only_when_asked(): void
    {
        $this->file('job.php', self::JOB);

        self::assertSame('', $this->printed('pipeline:run job.php'));
        self::assertStringEqualsFile($this->path('out.csv'), "id,name,total\n2,Bob,\n3,Cy,7.25\n");

        unlink($this->path('out.csv'));
        self::assertStringStartsWith("Rows: 2\n", $this->printed('run job.php --analyze'));

        unlink($this->path('out.csv'));
        [$code, $output, $profile] = $this->call('run --profile job.php');
        self::assertSame([0, ''], [$code, $output]);
        self::assertMatchesRegularExpression('/CSVLoader.*\n.*Rows: 2 · Time/', $profile);
        self::assertFileExists($this->path('out.csv'));
    }

    public function test_a_config_file_sets_the_run(): void
    {
        $this->file(
            'config.php',
            '<?php return Flow\ETL\DSL\config_builder()->backend(new Flow\ETL\Values\Column\PhpBackend());',
        );

        self::assertStringContainsString(
            'the backend is PhpBackend',
            $this->call('convert orders.csv - --config config.php --profile')[2],
        );

        $this->file('job.php', '<?php return Flow\ETL\DSL\data_frame()->read(Flow\ETL\DSL\from_array([["a" => 1]]));');
        [$code, , $errors] = $this->call('run job.php --config config.php');
        self::assertSame(0, $code);
        self::assertStringContainsString('The job kept its own config', $errors);
    }

    public function test_a_closed_pipe_ends_the_command_quietly(): void
    {
        foreach (['read orders.csv', 'convert orders.csv -'] as $line) {
            [$reader, $writer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            fclose($reader);
            $pipes = [];
            $process = proc_open(self::command($line), [1 => $writer, 2 => ['pipe', 'w']], $pipes, $this->path());

            self::assertSame(['', 141], [stream_get_contents($pipes[2]), proc_close($process)], $line);
        }
    }

    public function test_an_interrupted_conversion_leaves_no_file(): void
    {
        if (!extension_loaded('pcntl') || !extension_loaded('posix')) {
            self::markTestSkipped('Needs pcntl and posix.');
        }

        mkdir($this->path('out'));
        $this->file('config.php', <<<'PHP'
            <?php
            use Flow\ETL\Runtime\Heartbeat\{Heartbeat, Pulse};
            return Flow\ETL\DSL\config_builder()->heartbeat(new class implements Heartbeat {
                public function beat(Pulse $pulse): void
                {
                    count(scandir('out')) > 2 && posix_kill(getmypid(), SIGTERM);
                }
            }, 1e-9);
            PHP);

        self::assertSame([143, '', ''], $this->call('convert orders.csv out/orders.json --config=config.php'));
        self::assertSame(['.', '..'], scandir($this->path('out')));
    }

    public function test_a_terminal_gets_a_progress_bar_and_no_binary_file(): void
    {
        self::assertStringContainsString(
            "\r\e[KDone: 3 rows",
            $this->call('convert orders.csv a.json', terminals: [2])[2],
        );
        self::assertSame([0, '', ''], $this->call('convert orders.csv b.json -q', terminals: [2]));
        self::assertSame(
            [2, ''],
            array_slice($this->call('convert orders.csv - --output-file-format=floe', terminals: [1]), 0, 2),
        );
    }

    public function test_control_characters_reach_a_pipe_as_data_but_never_a_terminal(): void
    {
        $csv = "a\e[2J\n\"<info>\e]0;é\x07\u{9B}</info>\"\n";
        $this->file('evil.csv', $csv);

        foreach (['read evil.csv --output-truncate=-1', 'convert evil.csv -'] as $line) {
            $screen = $this->call($line, terminals: [1])[1];
            self::assertStringContainsString('a\033[2J', $screen);
            self::assertStringContainsString('<info>\033]0;é\a\u{9B}</info>', $screen);
        }

        foreach (['--output-table', '--output-ascii', '--output-php'] as $form) {
            self::assertMatchesRegularExpression(
                '/^[^\e]*\[2J[^\e]*$/D',
                $this->call("schema evil.csv {$form}", terminals: [1])[1],
            );
        }

        self::assertSame($csv, $this->printed('convert evil.csv -'));
        $this->refused(1, 'a\033[2J', 'read evil.csv --output-columns=b');
    }
}
