<?php

declare(strict_types=1);

namespace Flow\Tests\Delta;

use Flow\ETL\Adapter\Delta\DeltaLoader;
use Flow\Tests\Support\Php;
use PHPUnit\Framework\Assert;
use Throwable;

use function Flow\ETL\Adapter\Delta\delta_table;
use function Flow\ETL\Adapter\Delta\to_delta;
use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;

/** A process that writes to a table, and prints the number of each batch once its commit has returned. */
final class Writer
{
    public const BATCH_ROWS = 6;

    private $process;

    private array $pipes = [];

    /**
     * It waits for start().
     *
     * @param array<string, string> $variables for an object store
     */
    public function __construct(string $table, int $first, int $count, array $variables = [])
    {
        $code = sprintf(
            'require %s; %s::main(...json_decode($argv[1]));',
            var_export(dirname(__DIR__, 2) . '/vendor/autoload.php', true),
            self::class,
        );
        $this->process = proc_open(
            [...Php::command(true), '-r', $code, json_encode([$table, $first, $count])],
            [['pipe', 'r'], ['pipe', 'w'], ['redirect', 1]],
            $this->pipes,
            env_vars: $variables + getenv(),
        );
    }

    public static function main(string $table, int $first, int $count): void
    {
        echo "ready\n";
        fgets(STDIN);
        self::write($table, $first, $count, STDOUT);
    }

    /**
     * Kills a writer in the middle of its work. It is a fork, which has the library loaded and so starts at once.
     *
     * @return array<int, int> as finish()
     */
    public static function killed(string $table, int $first, int $microseconds): array
    {
        [$ours, $theirs] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        $child = pcntl_fork();
        Assert::assertNotSame(-1, $child);

        if ($child === 0) {
            try {
                self::write($table, $first, 999, $theirs);
            } catch (Throwable $failure) {
                fwrite($theirs, "{$failure}\n");
            } finally {
                posix_kill(getmypid(), SIGKILL);
            }
        }

        fclose($theirs);
        usleep($microseconds);
        posix_kill($child, SIGKILL);
        pcntl_waitpid($child, $status);

        return self::reported($ours);
    }

    /** Appends each batch, and merges it again as its second edition. After every third it compacts. */
    public static function write(string $table, int $first, int $count, mixed $output): void
    {
        $write = static fn(int $batch, int $edition, DeltaLoader $loader) => data_frame(
            config_builder()->backend(Php::backend()),
        )
            ->read(from_array(self::rows($batch, $edition)))
            ->write($loader->partitionBy('part'))
            ->run();

        for ($batch = $first; $batch < ($first + $count); $batch++) {
            $write($batch, 1, to_delta($table)->saveMode(append()));
            fwrite($output, "{$batch} 1\n");
            $write($batch, 2, to_delta($table)->mergeOn('id'));
            fwrite($output, "{$batch} 2\n");

            if (($batch % 3) === 0) {
                delta_table($table)->compact();
            }
        }
    }

    private static function rows(int $batch, int $edition): array
    {
        return array_map(
            static fn(int $row): array => [
                'id' => ($batch * self::BATCH_ROWS) + $row,
                'batch' => $batch,
                'edition' => $edition,
                'part' => $row % 2,
            ],
            range(0, self::BATCH_ROWS - 1),
        );
    }

    /** @return array<int, int> the latest edition of each batch that it has reported */
    public function finish(): array
    {
        $reported = self::reported($this->pipes[1]);
        proc_close($this->process);

        return $reported;
    }

    public function ready(): self
    {
        Assert::assertSame("ready\n", fgets($this->pipes[1]));

        return $this;
    }

    public function start(): void
    {
        fwrite($this->pipes[0], "\n");
    }

    private static function reported(mixed $output): array
    {
        $lines = explode("\n", stream_get_contents($output), -1);
        Assert::assertSame([], preg_grep('/^\d+ \d$/D', $lines, PREG_GREP_INVERT));

        return array_column(array_map(static fn(string $line): array => sscanf($line, '%d %d'), $lines), 1, 0);
    }
}
