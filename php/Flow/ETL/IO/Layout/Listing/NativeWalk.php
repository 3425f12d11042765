<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Closure;
use Flow\ETL\Foundation\Exception\StreamException;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Native\Listing as NativeListing;

/**
 * Drives the extension's walk of the local disk. That stops before each level, so the pruner runs here, on one
 * directory for each distinct set of values. It is the tree's reader too, so both hold the same names.
 *
 * @internal
 */
final class NativeWalk implements DirectoryReader
{
    private readonly NativeListing $listing;

    public function __construct(
        private readonly PathPattern $pattern,
        int $threads,
    ) {
        $this->listing = new NativeListing($pattern->location(), [
            'extensions' => $pattern->extensions,
            'signature' => $pattern->signature,
            'threads' => $threads,
        ]);

        // What is a pattern and what is a name depends on what exists.
        if ($this->listing->root() !== $pattern->root) {
            throw StreamException::changed($pattern->uri());
        }
    }

    /**
     * @param Closure(list<string>): void $enter has the tree read these directories
     *
     * @return ?list<Entry> as Walk::files() gives them
     */
    public function files(?Pruner $pruner, Closure $enter): ?array
    {
        $depths = $this->pattern->columnDepths() ?? [];
        $hasPruned = false;
        $this->listing->start();

        for ($depth = 0, $isDone = false; !$isDone; $depth++) {
            $columns = $pruner?->columnsAt($depth, $depths);

            if ($pruner !== null && $columns !== null) {
                $distinct = self::entries($this->listing->distinct($columns), $depth);
                $kept = $pruner->directories($distinct, $depths);
                $hasPruned = $hasPruned || count($kept) < count($distinct);
                $this->listing->keep($columns, array_column($kept, 'path'));
            }

            $level = $this->listing->level();
            $enter($level);
            $isDone = !$this->listing->descend();
        }

        $found = $this->listing->found();

        return $found === [] && !$hasPruned ? null : self::entries($found, count($this->pattern->segments));
    }

    public function read(array $directories): array
    {
        $directories = array_map(static fn(string $path): string => $path === '/' ? '' : $path, $directories);
        $contents = [];

        foreach ($this->listing->read($directories) as $position => $found) {
            $contents[] = is_array($found)
                ? $found
                : throw RuntimeException::cannot('list the directory', $directories[$position], $found);
        }

        return $contents;
    }

    /**
     * @param array<string, array<array-key, ?string>> $partitions by path
     *
     * @return list<Entry>
     */
    private static function entries(array $partitions, int $depth): array
    {
        $entries = [];

        foreach ($partitions as $path => $values) {
            $entries[] = new Entry($path, $depth, $values);
        }

        return $entries;
    }
}
