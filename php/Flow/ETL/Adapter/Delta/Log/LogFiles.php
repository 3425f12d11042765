<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Log;

/**
 * The commits and the complete checkpoints among the names in a log.
 *
 * @internal
 */
final readonly class LogFiles
{
    private const NAME = '/^0(\d{19})\.(?:(json)|checkpoint\.(?:parquet|(\d{10})\.(\d{10})\.parquet|[0-9a-f-]{36}\.(?:json|parquet)))$/D';

    /** @var array<int, list<string>> the files of one checkpoint for each version that has any, oldest first */
    public array $checkpoints;

    /** @var list<int> ascending */
    public array $commits;

    /** -1 if there is none. */
    public int $latest;

    /** @param list<string> $names */
    public function __construct(array $names)
    {
        [$commits, $checkpoints, $parts, $found] = [[], [], [], []];
        sort($names, SORT_STRING);

        foreach ($names as $name) {
            if (preg_match(self::NAME, $name, $found) !== 1) {
                continue;
            }

            [$version, $count] = [(int) $found[1], (int) ($found[4] ?? 1)];

            if (($found[2] ?? '') === 'json') {
                $commits[] = $version;

                continue;
            }

            $key = isset($found[4]) ? "{$version} {$count}" : $name;
            $parts[$key][] = "_delta_log/{$name}";

            // A writer of several parts may have died between them.
            if (count($parts[$key]) === $count) {
                $checkpoints[$version] = $parts[$key];
            }
        }

        $this->commits = $commits;
        $this->checkpoints = $checkpoints;
        $this->latest = max([-1, ...array_slice($commits, -1), ...array_keys($checkpoints)]);
    }

    /** The latest version with a checkpoint, up to this one; -1 if there is none. */
    public function checkpointFor(int $version): int
    {
        return max([
            -1,
            ...array_filter(array_keys($this->checkpoints), static fn(int $other): bool => $other <= $version),
        ]);
    }

    /** The earliest version that can still be put together. */
    public function earliest(): int
    {
        return ($this->commits[0] ?? null) === 0 ? 0 : array_key_first($this->checkpoints) ?? 0;
    }
}
