<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Files;

use Closure;
use Flow\ETL\Foundation\Exception\ClusterException;
use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\IO\Format\Footer;
use Flow\ETL\IO\Layout\Commit\StagedFile;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\Runtime\Spark\Client\DataSource;
use Flow\ETL\Runtime\Spark\Client\JobProgress;
use Flow\ETL\Runtime\Spark\Client\Session;
use Flow\Filesystem\Store\Stores;
use Flow\Native\ParquetExtractor;

/**
 * The directory that Spark writes, inside a staging directory.
 *
 * A machine that does not share it writes to its own disk, and Spark reports success. So the server must see a file of
 * ours beforehand, and afterwards all rows that the workers have counted must be here.
 *
 * @internal
 */
final class OutputDirectory
{
    public readonly string $path;

    private int $files = 0;

    public function __construct(
        private readonly StagedWrite $staging,
    ) {
        $this->path = "{$staging->directory()}/spark";
    }

    /** @param null|Closure(JobProgress): void $onPoll */
    public function requireShared(Session $session, ?Closure $onPoll): void
    {
        $mark = "{$this->path}-mark";
        $this->staging->local->append($mark, "\n");
        $source = new DataSource('text', [SharedFile::pattern($mark)], null, SharedFile::OPTIONS);

        try {
            $session->createView('mark_' . hash('xxh64', $mark), $source, $onPoll);
        } catch (SourcePathException) {
            throw $this->notShared('its server does not see the directory');
        }
    }

    /**
     * Hands the files to the staged write.
     *
     * @param list<PartitionKey> $keys
     * @param int $written the rows that Spark has counted
     */
    public function stage(array $keys, int $written): int
    {
        $found = $this->staging->local->isDirectory($this->path) ? $this->take($this->path, $keys, []) : 0;

        if ($found !== $written) {
            throw $this->notShared("it wrote {$written} rows, but {$found} have arrived");
        }

        Stores::removeTree($this->staging->local, $this->path);

        return $found;
    }

    /**
     * @param list<PartitionKey> $keys those of the levels from here down
     * @param list<mixed> $partition the values of the levels above
     */
    private function take(string $directory, array $keys, array $partition): int
    {
        [$names, $key, $rows] = [$this->staging->local->names($directory), array_shift($keys), 0];

        if ($key !== null) {
            foreach (array_filter($names, static fn(string $name): bool => str_starts_with(
                $name,
                "{$key->name}=",
            )) as $name) {
                $rows += $this->take("{$directory}/{$name}", $keys, [...$partition, $key->value($name)]);
            }

            return $rows;
        }

        $names = array_filter($names, static fn(string $name): bool => fnmatch('part-*.parquet', $name));
        // The task and then its count of files, which grow beyond their padding.
        usort($names, static fn(string $left, string $right): int => self::numbers($left) <=> self::numbers($right));
        $paths = array_map(static fn(string $name): string => "{$directory}/{$name}", $names);
        $part = 0;

        foreach (ParquetExtractor::describe($paths, 1) as $at => $json) {
            $count = Footer::described($paths[$at], $json)->rows;

            if ($count > 0) {
                $staged = "{$this->staging->directory()}/" . $this->files++;
                $this->staging->local->move($paths[$at], $staged);
                $this->staging->add(new StagedFile($staged, $partition, $part++));
                $rows += $count;
            }
        }

        return $rows;
    }

    /** @return list<int> */
    private static function numbers(string $name): array
    {
        $found = [];
        preg_match('~^part-(\d+)-.*[-.]c(\d+)\.~', $name, $found);

        return array_map(intval(...), array_values(array_slice($found, 1)));
    }

    private function notShared(string $sign): ClusterException
    {
        return new ClusterException(
            "The cluster cannot write \"{$this->staging->destination->uri}\": {$sign}. "
            . 'Its server and all its workers must share the directory with this machine, under the same path.',
        );
    }
}
