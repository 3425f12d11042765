<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use Closure;
use FilesystemIterator;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Loader\FileLoader;
use Generator;
use RecursiveDirectoryIterator;
use RecursiveIteratorIterator;

use function Flow\ETL\DSL\append;
use function Flow\ETL\DSL\config_builder;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\overwrite;
use function Flow\ETL\DSL\partition_by;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

/** What a ChildProcess can do. It prints "done", or the message of the exception that stopped it. */
final class ChildJobs
{
    private const NOBODY = 65_534;

    private function __construct(
        private readonly Format $format,
    ) {}

    public static function main(string $job, string $extension, array $arguments): void
    {
        try {
            (new self(Formats::all()[$extension]))->{$job}(...$arguments);
            echo 'done';
        } catch (Exception $failure) {
            echo $failure->getMessage();
        }
    }

    public function appendRepeatedly(string $path, int $firstId, int $runs): void
    {
        self::pause();

        for ($id = $firstId; $id < ($firstId + $runs); $id++) {
            self::flow()
                ->read(from_array([['id' => $id, 'key' => $id % 3]]))
                ->write($this->format->to($path)->partitionBy(partition_by('key'))->saveMode(append()))
                ->run();
        }
    }

    /** Writes ids 101 to 106 as two partitions of two files each, and dies before the given filesystem step. */
    public function dieAtStep(string $path, string $mode, int $step): void
    {
        $filesystem = new WatchedFilesystem(static function () use (&$step): void {
            if ($step-- === 0) {
                posix_kill(getmypid(), 9);
            }
        });
        $loader = $this->format->to($path, $filesystem)->partitionBy(partition_by('key'))->withMaxRowsPerFile(2);

        self::flow()
            ->read(from_array(array_map(static fn(int $id): array => ['id' => $id, 'key' => $id % 2], range(101, 106))))
            ->write($loader->saveMode(SaveMode::from($mode))->removeOtherFiles())
            ->run();
    }

    public function exitWhileWriting(string $path): void
    {
        $this->writeInterrupted($path, 'overwrite', static fn() => exit('left'));
    }

    public function forkWhileWriting(string $path): void
    {
        $this->writeInterrupted($path, 'overwrite', static function (): void {
            $child = pcntl_fork();
            $status = 0;
            $child === 0 ? exit() : pcntl_waitpid($child, $status);
        });
    }

    /** Writes four partitions of $rows rows of one id, and pauses in its commit once it has made one change. */
    public function pauseWhileCommitting(string $path, string $mode, int $id, int $rows): void
    {
        $changes = 0;
        $filesystem = new WatchedFilesystem(static function (string $method) use (&$changes): void {
            if (str_starts_with($method, 'move') && $changes++ === 1) {
                self::pause();
            }
        });

        self::writeVersion($this->format->to($path, $filesystem), $mode, $id, $rows);
    }

    public function pauseWhileWriting(string $path, string $mode): void
    {
        $this->writeInterrupted($path, $mode, self::pause(...));
    }

    /** Prints how often each id occurs. */
    public function readCounts(string $path, bool $isUnprivileged = false): void
    {
        $isUnprivileged && self::dropPrivileges();
        echo "reading\n";
        $ids = self::flow()->read($this->format->from($path))->fetch()->reduceToArray('id');

        echo json_encode(array_count_values($ids)), ' ';
    }

    public function readUnprivileged(string $path, string $day): void
    {
        self::dropPrivileges();
        $frame = self::flow()->read($this->format->from($path))->filter(ref('day')->equals($day));

        echo implode(',', $frame->fetch()->reduceToArray('id')), ' ';
    }

    public function write(string $path, int $rows): void
    {
        self::rows($rows, 1)->write($this->format->to($path)->saveMode(overwrite()))->run();
    }

    public function writePartitioned(string $path, int $rows, int $partitions): void
    {
        self::rows($rows, $partitions)
            ->write($this->format->to($path)->partitionBy(partition_by('key')))
            ->run();
    }

    /** As pauseWhileCommitting(), over and over; it pauses only before it starts. */
    public function writeRepeatedly(string $path, string $mode, int $id, int $rows, int $runs): void
    {
        self::pause();

        for ($run = 0; $run < $runs; $run++) {
            self::writeVersion($this->format->to($path), $mode, $id, $rows);
        }
    }

    public function writeUnprivileged(string $path): void
    {
        self::dropPrivileges();
        $this->write($path, 1);
    }

    /** Permissions do not bind root. The library is loaded first, since another user may not be able to read it. */
    private static function dropPrivileges(): void
    {
        if (posix_geteuid() !== 0) {
            return;
        }

        $library = dirname(__DIR__, 2) . '/php/';
        $files = new RecursiveIteratorIterator(new RecursiveDirectoryIterator($library, FilesystemIterator::SKIP_DOTS));

        foreach ($files as $path => $file) {
            // Some classes extend those of a library that is only suggested.
            if (
                preg_match('~^(?!(?:.*/)?(?:CLI|Doctrine|Http|Symfony)/).*/[A-Z][^/]*$~', substr(
                    $path,
                    strlen($library),
                )) === 1
            ) {
                class_exists(strtr(substr($path, strlen($library), -4), '/', '\\'));
            }
        }

        posix_setgid(self::NOBODY);
        posix_setuid(self::NOBODY);
    }

    private static function flow(): Flow
    {
        return data_frame(config_builder()->backend(Php::backend()));
    }

    private static function pause(): void
    {
        echo "waiting\n";
        fgets(STDIN);
    }

    private static function rows(int $count, int $keys): DataFrame
    {
        $rows = static function () use ($count, $keys): Generator {
            for ($id = 1; $id <= $count; $id++) {
                yield ['id' => $id, 'key' => $id % $keys, 'text' => md5((string) $id)];
            }
        };
        $schema = schema(int_schema('id'), int_schema('key'), str_schema('text'));

        return self::flow()->read(from_array($rows())->withSchema($schema));
    }

    private static function writeVersion(FileLoader $loader, string $mode, int $id, int $rows): void
    {
        self::flow()
            ->read(from_array(array_map(
                static fn(int $row): array => ['id' => $id, 'key' => $row % 4],
                range(1, 4 * $rows),
            )))
            ->write(
                $loader->partitionBy('key')->withMaxRowsPerFile(1)->saveMode(SaveMode::from($mode))->removeOtherFiles(),
            )
            ->run();
    }

    /** Writes 20,000 rows, and is interrupted once: after the first batch, with the staging directory in place. */
    private function writeInterrupted(string $path, string $mode, Closure $interruption): void
    {
        $loader = $this->format->to($path)->saveMode(SaveMode::from($mode));

        self::rows(20_000, 1)
            ->write($loader)
            ->forEach(static function () use ($loader, &$interruption): void {
                if ($interruption !== null) {
                    $loader->staging()->directory();
                    $interruption();
                    $interruption = null;
                }
            });
    }
}
