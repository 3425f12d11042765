<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Closure;
use Flow\ETL\IO\Layout\Partition\RunId;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Store\Store;
use Flow\Filesystem\Store\WrapperStore;

/**
 * What a destination holds before a commit. Each directory is listed once, however many partitions share it.
 *
 * @internal
 */
final class ExistingFiles
{
    /** @var array<string, array{list<string>, list<string>}> by directory: normalized names in byte order, and the names */
    private array $sorted = [];

    /** @var array<string, list<string>> by directory, with a final slash if its subdirectories were asked for */
    private array $names = [];

    /**
     * @param ?Closure(string): mixed $beforeListing is told of each directory below the root
     * @param bool $isBlind whether the store may have no way to list
     */
    public function __construct(
        private readonly Destination $destination,
        public readonly Store $store,
        private readonly ?Closure $beforeListing = null,
        private readonly bool $isBlind = false,
    ) {}

    /** The path that shows that the partition exists, if it does. */
    public function existing(Target $target): ?string
    {
        if ($target->ownsDirectory && $this->store->exists($target->directory)) {
            return $target->directory;
        }

        if ($this->isBlind && $this->store->exists($target->path(0))) {
            return $target->path(0);
        }

        return $target->ownsDirectory ? null : $this->own($target)[0] ?? null;
    }

    /** An id that sorts after those of the partition's appended files. */
    public function nextRun(Target $target): string
    {
        $ids = array_map(static fn(string $path): string => RunId::split($path)[1] ?? '', $this->own($target));
        rsort($ids, SORT_STRING);

        return RunId::next(after: $ids[0] ?? '');
    }

    /** @return list<string> the paths of the partition's files that have the destination's name */
    public function own(Target $target): array
    {
        [$keys, $names] = $this->sorted($target);
        $prefix = $target->prefix();

        // Thousands of partitions can share a directory, so each finds its range of the names by bisection.
        for ($start = 0, $end = count($keys); $start < $end;) {
            $middle = ($start + $end) >> 1;
            [$start, $end] = strcmp($keys[$middle], $prefix) < 0 ? [$middle + 1, $end] : [$start, $middle];
        }

        while ($end < count($keys) && str_starts_with($keys[$end], $prefix)) {
            $end++;
        }

        return (
            $start === $end ? [] : $this->files($target, $target->ownAmong(array_slice($names, $start, $end - $start)))
        );
    }

    /**
     * @param array<int, string> $names
     *
     * @return list<string>
     */
    public function files(Target $target, array $names): array
    {
        return array_values(array_filter(
            array_map(static fn(string $name): string => "{$target->directory}/{$name}", $names),
            fn(string $path): bool => !$this->store->isDirectory($path),
        ));
    }

    /** @return list<string> none where a stream wrapper has no way to list */
    public function names(string $directory, bool $withDirectories = false): array
    {
        $key = $withDirectories ? "{$directory}/" : $directory;

        if (!array_key_exists($key, $this->names)) {
            if ($this->beforeListing !== null && $directory !== $this->destination->root) {
                ($this->beforeListing)($directory);
            }

            try {
                $names = $withDirectories ? $this->store->names($directory) : $this->store->fileNames($directory);
            } catch (RuntimeException $failure) {
                $names = $this->store instanceof WrapperStore && str_contains($failure->getMessage(), 'call failed')
                    ? []
                    : throw $failure;
            }

            $this->names[$key] = array_values(array_diff($names, ['']));
        }

        return $this->names[$key];
    }

    /** @return array{list<string>, list<string>} */
    private function sorted(Target $target): array
    {
        if (!array_key_exists($target->directory, $this->sorted)) {
            $names = $this->names($target->directory);
            $keys = $target->hasValueInName ? array_map($target->normalize(...), $names) : $names;
            asort($keys, SORT_STRING);
            $this->sorted[$target->directory] = [
                array_values($keys),
                array_map(static fn(int $index): string => $names[$index], array_keys($keys)),
            ];
        }

        return $this->sorted[$target->directory];
    }
}
