<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta;

use Closure;
use DateInterval;
use DateTimeImmutable;
use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Adapter\Delta\Files\Folder;
use Flow\ETL\Adapter\Delta\Log\Log;
use Flow\ETL\Adapter\Delta\Operations\Maintenance;
use Flow\ETL\Adapter\Delta\Operations\Vacuum;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Values\Column\Extension;
use Flow\Filesystem\Exception\RuntimeException as StoreException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Types\Value\Temporal;

/** What `delta_table()` returns. Each method looks at the table anew, and a change is one commit. */
final readonly class DeltaTable
{
    private Log $log;

    /** @internal */
    public function __construct(
        string|Path $path,
        Filesystem $filesystem = new NativeLocalFilesystem(),
        Config|ConfigBuilder|null $config = null,
    ) {
        Extension::require('A Delta table');
        $config = $config instanceof ConfigBuilder ? $config->build() : $config;
        $this->log = new Log(new Folder(Path::from($path), $filesystem), $config?->resources() ?? new Resources());
    }

    /**
     * Joins the small files of each partition into ones of about this size, and clears deleted rows out of files.
     *
     * @param int|string $targetSize bytes, or a size such as "64M"
     *
     * @return int how many files it replaced
     */
    public function compact(int|string $targetSize = '128MiB'): int
    {
        $bytes = Resources::bytes((string) $targetSize, 'The target size of compact()');

        return $this->attempt('compact', fn(): int => (new Maintenance($this->log))->compact($bytes));
    }

    /**
     * Deletes the rows for which the condition is true. Earlier versions have them until `vacuum()`.
     *
     * @return int how many
     */
    public function delete(ScalarFunction $condition): int
    {
        return $this->attempt('delete from', fn(): int => (new Maintenance($this->log))->delete($condition));
    }

    /**
     * The commits that the log still has, newest first.
     *
     * @return list<array{version: int, timestamp: DateTimeImmutable, operation: ?string, parameters: array<array-key, mixed>}>
     */
    public function history(?int $limit = null): array
    {
        if ($limit !== null && $limit < 0) {
            throw new InvalidArgumentException("The limit of history() cannot be negative, but is {$limit}.");
        }

        return $this->attempt('read', function () use ($limit): array {
            $history = [];

            foreach ($this->log->history() as $commit) {
                if (count($history) === $limit) {
                    break;
                }

                $history[] = [
                    'version' => $commit->version,
                    'timestamp' => Temporal::dateTime(1000 * $this->log->timeOf($commit), Temporal::utc()),
                    'operation' => is_string($commit->info['operation'] ?? null) ? $commit->info['operation'] : null,
                    'parameters' => is_array($commit->info['operationParameters'] ?? null)
                        ? $commit->info['operationParameters']
                        : [],
                ];
            }

            return $history;
        });
    }

    /**
     * Removes the files that left the table longer ago than the retention, and those that failed writers left behind.
     *
     * @param ?DateInterval $retention by default the table's own, which is 7 days unless it says otherwise
     * @param bool $force allows one that is shorter than that
     * @param bool $dryRun only finds the files
     *
     * @return list<string> their paths within the table
     */
    public function vacuum(?DateInterval $retention = null, bool $force = false, bool $dryRun = false): array
    {
        $now = new DateTimeImmutable('now', Temporal::utc());
        $millis = $retention === null
            ? null
            : intdiv(Temporal::micros($now->add($retention)) - Temporal::micros($now), 1000);

        if ($millis !== null && $millis < 0) {
            throw new InvalidArgumentException('The retention of vacuum() cannot be negative.');
        }

        return $this->attempt('vacuum', function () use ($millis, $force, $dryRun): array {
            $names = (new Vacuum($this->log))->unneeded($millis, $force);

            if (!$dryRun && $names !== []) {
                $this->log->folder->remove($names);
            }

            return $names;
        });
    }

    /**
     * @template T
     *
     * @param Closure(): T $operation
     *
     * @return T
     */
    private function attempt(string $action, Closure $operation): mixed
    {
        try {
            return $operation();
        } catch (StoreException $failure) {
            throw TableException::failed($action, $this->log->folder->uri, $failure);
        }
    }
}
