<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Closure;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\IO\Layout\Listing\Listing;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Store;

/**
 * Holds a destination against what the run has read. A run that rewrites the data that it reads must not do away with
 * rows that another has written meanwhile.
 *
 * @internal
 */
final class ConflictChecker
{
    /** @var array<int, array<string, true>> for each listing, the directories that it has files in */
    private array $occupied = [];

    /** @var array<string, string> */
    private array $realPaths = [];

    /** @var array<int, Listing> */
    private readonly array $listings;

    /** @param array<int, Listing> $listings */
    public function __construct(
        array $listings,
        private readonly Store $store,
        private readonly string $root,
    ) {
        $this->listings = array_filter(
            $listings,
            static fn(Listing $listing): bool => $listing->store->identity() === $store->identity(),
        );
    }

    /**
     * Refuses the commit if a file whose rows it rewrites is no longer the one that was read.
     *
     * @param Closure(string): bool $isRewritten is given paths below the root
     */
    public function assertUnchanged(Closure $isRewritten): void
    {
        foreach ($this->listings as $listing) {
            foreach ($this->overlaps($listing) ? $listing->snapshot->paths() : [] as $listed) {
                $names = $this->namesBelow($this->root, $listed, $listing->pattern->root);

                if (
                    $names !== null
                    && $listing->snapshot->hasChanged($listed, $this->store)
                    && $isRewritten(implode('/', [$this->root, ...$names]))
                ) {
                    throw WriteException::changedSinceRead($listed);
                }
            }
        }
    }

    /** Has the listings that meet the destination take in what their filters prune. */
    public function coverAll(): void
    {
        foreach (array_filter($this->listings, $this->overlaps(...)) as $listing) {
            $listing->coverAll();
        }
    }

    /**
     * Whether a file has appeared since the run listed its place for reading.
     *
     * @param string $path below the root
     * @param bool $isInPartition whether all files in its directory are of one partition
     */
    public function isLate(string $path, bool $isInPartition): bool
    {
        $verdicts = [];

        foreach ($this->listings as $id => $listing) {
            $pattern = $listing->pattern;
            $names = $this->namesBelow($pattern->root, $path, $this->root);

            if ($names === null) {
                continue;
            }

            // The listing of a single file has not looked at the others.
            if (
                $pattern->matches($names)
                || $isInPartition && $pattern->fileName === null && $this->occupies($id, $names)
            ) {
                $verdicts[] = $listing->snapshot->has($names);
            }
        }

        // One source has its rows and another has not, so neither keeping nor removing it is right.
        if (in_array(true, $verdicts, strict: true) && in_array(false, $verdicts, strict: true)) {
            throw WriteException::changedSinceRead($path);
        }

        return in_array(false, $verdicts, strict: true);
    }

    /**
     * @param string $path starts with $start, whose links may lead elsewhere
     *
     * @return ?list<string> its names from the directory down, if it is below that
     */
    private function namesBelow(string $directory, string $path, string $start): ?array
    {
        if (!str_starts_with($path, "{$directory}/")) {
            [$directory, $path] = [$this->real($directory), $this->real($start) . substr($path, strlen($start))];
        }

        return str_starts_with($path, "{$directory}/") ? explode('/', substr($path, strlen($directory) + 1)) : null;
    }

    /** @param list<string> $names */
    private function occupies(int $id, array $names): bool
    {
        $listing = $this->listings[$id];
        $this->occupied[$id] ??= array_fill_keys(array_map(dirname(...), $listing->snapshot->paths()), value: true);

        return isset($this->occupied[$id][dirname(implode('/', [$listing->pattern->root, ...$names]))]);
    }

    private function overlaps(Listing $listing): bool
    {
        $read = $listing->pattern->root;

        return (
            $this->namesBelow($this->root, "{$read}/", $read) !== null
            || $this->namesBelow($read, "{$this->root}/", $this->root) !== null
        );
    }

    private function real(string $directory): string
    {
        return $this->realPaths[$directory] ??= rtrim(
            ($this->store instanceof Disk ? $this->store->realPath("{$directory}/") : null) ?? $directory,
            '/',
        );
    }
}
