<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Operations;

use Flow\ETL\Adapter\Delta\Log\Log;
use Flow\ETL\Adapter\Delta\Log\Snapshot;
use Flow\ETL\Adapter\Delta\Protocol\Tombstone;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/**
 * Finds the files that no version within the retention needs.
 *
 * @internal
 */
final readonly class Vacuum
{
    /** Data and deletion vectors outside hidden folders. A partition's folder may start with an underscore. */
    private const DATA = '~^(?:(?:[^._/][^/]*|[^/]*=[^/]*)/)*(?:[^._/][^/]*\.parquet|deletion_vector_[^/]*\.bin)$~D';

    /** What a writer that died has left of a commit or a probe. */
    private const DRAFT = '~^(?:_delta_log/)?\.flow-new-[0-9a-f]{16}$~D';

    public function __construct(
        private Log $log,
    ) {}

    /**
     * @param ?int $retention in milliseconds; null for the table's own
     *
     * @return list<string> their names, in order
     */
    public function unneeded(?int $retention, bool $isForced): array
    {
        [$folder, $now] = [$this->log->folder, (int) (microtime(true) * 1000)];
        $snapshot = $this->log->snapshot();
        $table = $snapshot->table();
        $snapshot->features()->requireWriter($table);
        $retention ??= $table->retention();

        if ($retention < $table->retention() && !$isForced) {
            throw new InvalidArgumentException(sprintf(
                'The Delta table "%s" keeps removed files for %s hours, and a shorter retention may break its readers. Pass force: true if none reads an earlier version.',
                $folder->uri,
                round($table->retention() / 3_600_000, 2),
            ));
        }

        $files = iterator_to_array($folder->tree());
        // A file that was listed before its commit must not pass for one that has none.
        $this->log->update($snapshot);
        $lastUses = $this->lastUses($snapshot, $retention > $table->retention() ? $now - $retention : null);
        $names = array_map(strval(...), array_keys($files));
        $nested = array_unique(preg_filter('~(?<=/)_delta_log/.*~s', '', $names) ?? []);
        // A link, or a disk that ignores case, shows a file under another path than the log has.
        $known = array_flip(array_map(static fn(int|string $name): string => basename(
            (string) $name,
        ), array_keys($lastUses)));
        $unneeded = [];

        foreach ($names as $name) {
            $isStray =
                !isset($known[basename($name)])
                && (preg_match(self::DATA, $name) === 1 || preg_match(self::DRAFT, $name) === 1)
                && array_filter($nested, static fn(string $other): bool => str_starts_with($name, $other)) === [];

            // A file that no commit names may be that of a writer at work, so no forced retention applies to it.
            if (
                $isStray
                    ? ($files[$name]() ?? $now) < ($now - max($retention, $table->retention()))
                    : ($lastUses[$name] ?? PHP_INT_MAX) <= $this->cutoff($snapshot, $now, $retention)
            ) {
                $unneeded[] = $name;
            }
        }

        sort($unneeded, SORT_STRING);

        return $unneeded;
    }

    /** A commit's time may be a little ahead of the clock, and a retention of zero still covers it. */
    private function cutoff(Snapshot $snapshot, int $now, int $retention): int
    {
        return $retention === 0 ? max($now, $snapshot->time) : $now - $retention;
    }

    /**
     * @param ?int $since how far back to read the commits, whose tombstones a checkpoint may have dropped
     *
     * @return array<string, int> by name, when each file that the log knows of left the table
     */
    private function lastUses(Snapshot $snapshot, ?int $since): array
    {
        [$folder, $tombstones, $uses] = [$this->log->folder, array_values($snapshot->tombstones), []];

        foreach ($since === null ? [] : $this->log->history() as $commit) {
            $time = $this->log->timeOf($commit);

            if ($time < (int) $since) {
                break;
            }

            foreach ($commit->all('remove') as $remove) {
                $tombstones[] = Tombstone::parse($remove, $time);
            }
        }

        foreach ($tombstones as $tombstone) {
            foreach (array_filter(
                [$tombstone->file->uri, $tombstone->file->deletions?->uri()],
                is_string(...),
            ) as $uri) {
                $name = (string) $folder->nameOf($uri);

                if (!str_starts_with($name, '_delta_log/')) {
                    $uses[$name] = max($uses[$name] ?? 0, $tombstone->time);
                }
            }
        }

        foreach ($snapshot->files() as $file) {
            foreach (array_filter([$file->uri, $file->deletions?->uri()], is_string(...)) as $uri) {
                $uses[$folder->resolve($uri)] = PHP_INT_MAX;
            }
        }

        return $uses;
    }
}
