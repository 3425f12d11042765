<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Flow\ETL\Foundation\Exception\StreamException;
use Flow\ETL\IO\Layout\Partition\NumericValues;
use Flow\ETL\IO\Stream\FileVersion;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\Store;
use Generator;

/**
 * The files of a pattern and their partition columns, for one plan.
 *
 * @internal
 */
final class Listing
{
    public readonly Snapshot $snapshot;

    /** @var ?list<Entry> */
    private ?array $all = null;

    private ?Entry $first = null;

    /** @var ?array{?FileVersion} set if another listing has found the one file, with the version that it noted */
    private ?array $given = null;

    /** @var list<string> */
    private array $leftOut = [];

    private readonly Tree $tree;

    private readonly Walk|FileWalk $walk;

    /** @param ?int $nativeThreads set if the extension is to walk the store, which must be the local disk */
    public function __construct(
        public readonly PathPattern $pattern,
        public readonly Store $store,
        ?int $nativeThreads = null,
    ) {
        $isWalked = $pattern->fileName === null && $pattern->segments !== [];
        $native = $nativeThreads !== null && $isWalked ? new NativeWalk($pattern, $nativeThreads) : null;
        $reader = $pattern->fileName === null
            ? $native ?? new PhpDirectoryReader($store)
            : new SiblingReader($store, $pattern->fileName);
        $this->tree = new Tree($pattern, $store, $reader);
        $this->walk = $isWalked
            ? new Walk($pattern, $store, $this->tree, $native)
            : new FileWalk($pattern, $store, $this->tree);
        $this->snapshot = new Snapshot($pattern, $store, $this->tree);
    }

    /** Of a file that another listing has found, and of none beside it. */
    public static function ofFile(Path $path, ?FileVersion $version, Store $store): self
    {
        $listing = new self(PathPattern::exactly($path), $store);
        $listing->given = [$version];

        return $listing;
    }

    /** @return list<Entry> as they were first found, which is good enough to plan with */
    public function all(): array
    {
        return $this->all ??= $this->walk->files() ?? throw $this->pattern->nothingMatches();
    }

    /** @return array<array-key, bool> the partition columns, each with whether it can be null */
    public function columns(): array
    {
        $named = $this->pattern->columnDepths();
        $columns = $named === null ? self::columnsOf($this->all()) : array_fill_keys(array_keys($named), value: true);

        return array_diff_key($columns, array_flip($this->leftOut));
    }

    /**
     * @param list<Entry> $files
     *
     * @return array<array-key, bool> their partition columns, each with whether some file has no value for it
     */
    public static function columnsOf(array $files): array
    {
        $filled = [];

        foreach ($files as $file) {
            foreach ($file->partitions as $column => $value) {
                $filled[$column] = ($filled[$column] ?? 0) + (int) ($value !== null);
            }
        }

        return array_map(static fn(int $count): bool => $count < count($files), $filled);
    }

    /** Has the snapshot take in the directories that a filter prunes, too. */
    public function coverAll(): void
    {
        $this->take(null);
    }

    /** @return list<Entry> those to read, as they were at one moment between commits */
    public function files(?Pruner $pruner): array
    {
        return $this->take($pruner) ?? throw $this->pattern->nothingMatches();
    }

    public function isOfOneFile(): bool
    {
        return $this->given !== null;
    }

    /** @return Generator<int, Entry> all files, entering no more directories than the files taken so far need */
    public function lazily(): Generator
    {
        $isEmpty = true;

        $files = match (true) {
            $this->walk instanceof FileWalk => $this->walk->files() ?? [],
            $this->pattern->columnDepths() === null => $this->all(),
            default => $this->walk->lazily(),
        };

        foreach ($files as $file) {
            $isEmpty = false;
            $this->first ??= $file;
            $this->snapshot->pin($file);

            yield $file;
        }

        if ($isEmpty) {
            throw $this->pattern->nothingMatches();
        }
    }

    /** @param list<string> $columns those that are not to come from the path after all */
    public function leaveOut(array $columns): void
    {
        $this->leftOut = $columns;
    }

    /** Why ordering this column as text is refused, if it is. No filter has a say in it. */
    public function misordering(string $column): ?string
    {
        $depth = $this->pattern->columnDepths()[$column] ?? null;
        $first = $this->first->partitions[$column] ?? '';

        // One value that is no number settles it, and most columns have one in their first file.
        if ($first !== '' && !is_numeric($first)) {
            return null;
        }

        $entries = $depth === null || $this->walk instanceof FileWalk ? $this->all() : $this->walk->firstBranch($depth);

        // The first branch shows all values unless it passed other directories on its way down to them.
        $above = array_filter($entries, static fn(Entry $entry): bool => $entry->depth < (int) $depth);

        return NumericValues::misordering(
            $column,
            array_map(static fn(Entry $entry): ?string => $entry->partitions[$column] ?? null, $entries),
            areAll: count($above) <= (int) $depth,
        );
    }

    /** What the file must still be when it is opened. */
    public function version(Entry $file): ?FileVersion
    {
        return $this->given[0] ?? $this->snapshot->version($file);
    }

    /** The plan stands, so the columns must. */
    private function relist(): void
    {
        $columns = $this->all === null ? null : $this->columns();
        $this->all = null;

        if ($columns !== null && $columns !== $this->columns()) {
            throw StreamException::changed($this->pattern->uri());
        }
    }

    /** @return ?list<Entry> */
    private function take(?Pruner $pruner): ?array
    {
        return $this->snapshot->take(function (bool $hasChanged) use ($pruner): ?array {
            if ($hasChanged) {
                $this->relist();
            }

            $files = match (true) {
                $this->walk instanceof FileWalk => $this->walk->files(),
                $this->pattern->columnDepths() === null => $this->all(),
                default => $this->walk->files($pruner),
            };

            if ($files === null || $pruner === null) {
                return $files;
            }

            $kept = $pruner->files($files);

            if (!$this->pattern->hasValueInFileName()) {
                $this->tree->passOver(array_values(array_diff(
                    array_map(dirname(...), array_column($files, 'path')),
                    array_map(dirname(...), array_column($kept, 'path')),
                )));
            }

            return $kept;
        });
    }
}
