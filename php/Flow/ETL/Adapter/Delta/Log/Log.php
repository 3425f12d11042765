<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Log;

use DateTimeInterface;
use Flow\ETL\Adapter\Delta\Exception\ConflictException;
use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Adapter\Delta\Files\Folder;
use Flow\ETL\Foundation\Resources;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Types\Value\Temporal;
use Generator;

/**
 * Reads a table's `_delta_log`.
 *
 * @internal
 */
final readonly class Log
{
    public function __construct(
        public Folder $folder,
        public Resources $resources,
    ) {}

    /**
     * They are asked for by name, since a listing may miss one that was made while it ran.
     *
     * @param list<int> $versions
     *
     * @return Generator<int, Commit>
     */
    public function commits(array $versions): Generator
    {
        $versions = array_combine(array_map(Commit::name(...), $versions), $versions);

        foreach ($this->folder->contents(array_keys($versions)) as $name => $text) {
            yield new Commit(
                $this->folder->uri,
                $versions[$name],
                $text ?? throw TableException::damaged(
                    $this->folder->uri,
                    "version {$versions[$name]} is missing from its log",
                ),
            );
        }
    }

    /** @return Generator<int, Commit> those that the log still has, newest first */
    public function history(): Generator
    {
        $files = $this->files();

        return $files->latest < 0
            ? throw TableException::missing($this->folder->uri)
            : $this->commits(array_reverse($files->commits));
    }

    /** @param ?int $version null for the latest, which may be that of no table */
    public function snapshot(?int $version = null): Snapshot
    {
        $files = ($version === null ? $this->recentFiles() : null) ?? $this->files();

        if ($version !== null && ($version > $files->latest || $version < $files->earliest())) {
            throw $files->latest < 0
                ? TableException::missing($this->folder->uri)
                : TableException::unsupported(
                    "read version {$version} of",
                    $this->folder->uri,
                    "it has the versions {$files->earliest()} to {$files->latest}",
                );
        }

        $version ??= $files->latest;
        [$snapshot, $start] = [new Snapshot($this->folder->uri), $files->checkpointFor($version)];

        if ($start >= 0) {
            $snapshot->apply($start, (new Checkpoint($this->folder, $this->resources))->read(
                $start,
                $files->checkpoints[$start],
            ));
        }

        $this->replay($snapshot, $version);

        return $snapshot;
    }

    /** In milliseconds. The file's own time changes when a table is copied, so it counts only where there is no other. */
    public function timeOf(Commit $commit): int
    {
        return $commit->time() ?? $this->folder->modified(Commit::name($commit->version)) ?? 0;
    }

    /** Brings a snapshot to the latest version. */
    public function update(Snapshot $snapshot): void
    {
        $latest = $this->files(max(0, $snapshot->version))->latest;

        if ($latest < $snapshot->version) {
            throw ConflictException::because($this->folder->uri, 'its log has been removed meanwhile');
        }

        $this->replay($snapshot, $latest);
    }

    /** The version that was the latest at a moment. */
    public function versionAt(DateTimeInterface $moment): int
    {
        $files = $this->files();
        [$low, $high] = [
            max($files->earliest(), $files->commits[0] ?? throw TableException::missing($this->folder->uri)),
            $files->latest,
        ];
        $timeOf = fn(int $version): int => 1000
        * $this->timeOf($this->commits([$version])->current() ?? throw TableException::missing($this->folder->uri));
        $first = $timeOf($low);

        if ($first > Temporal::micros($moment)) {
            throw TableException::unsupported(
                'read',
                $this->folder->uri,
                sprintf(
                    'it has no version as of %s. Its earliest is of %s',
                    Temporal::text($moment),
                    Temporal::text(Temporal::dateTime($first, Temporal::utc())),
                ),
            );
        }

        while ($low < $high) {
            $middle = intdiv($low + $high + 1, 2);
            [$low, $high] = $timeOf($middle) <= Temporal::micros($moment) ? [$middle, $high] : [$low, $middle - 1];
        }

        return $low;
    }

    private function files(int $from = 0): LogFiles
    {
        return new LogFiles($this->folder->names('_delta_log', $from === 0 ? '' : sprintf('%020d', $from)));
    }

    /** Those from the last checkpoint on, where a listing has pages. Its note is only a hint. */
    private function recentFiles(): ?LogFiles
    {
        $note = $this->folder->store instanceof ObjectStore
            ? $this->folder->content('_delta_log/_last_checkpoint')
            : null;
        $found = [];
        $files = preg_match('/"version"\s*:\s*(\d{1,18})\b/', $note ?? '', $found) === 1
            ? $this->files((int) $found[1])
            : null;

        return $files?->checkpoints === [] ? null : $files;
    }

    private function replay(Snapshot $snapshot, int $version): void
    {
        // In portions, so that a stray name with a huge number costs no memory.
        while ($snapshot->version < $version) {
            foreach ($this->commits(range(
                $snapshot->version + 1,
                min($version, $snapshot->version + 1000),
            )) as $commit) {
                $snapshot->time = $commit->time() ?? 0;
                $snapshot->apply($commit->version, $commit->actions);
            }
        }
    }
}
