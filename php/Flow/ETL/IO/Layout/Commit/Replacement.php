<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Closure;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\OpenBasedir;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Layout\Lock\Journal;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Store\Attributes;
use Flow\Filesystem\Store\Disk;

/**
 * The part of a transaction that cannot be undone: renames new files over old ones, and removes the other old files.
 *
 * @internal
 */
final class Replacement
{
    private readonly ?Disk $disk;

    /** @var list<string> */
    private readonly array $emptied;

    /** @var array<string, string> for each old file to replace, where its successor waits */
    private array $replacements = [];

    /** @var array<string, true> old files to remove at the end */
    private array $stale;

    public function __construct(
        private readonly StagedWrite $write,
        private readonly Publisher $publisher,
        Clearance $clearance,
        private readonly Progress $progress,
    ) {
        $this->disk = $write->disk;
        $this->emptied = $clearance->emptied;
        $this->stale = $clearance->stale;
    }

    /**
     * Has one staged file replace the old file at this path.
     *
     * @return array<string, string> the file by the name under which it is to wait, if it needs one
     */
    public function add(Placement $placement, int $part, string $path): array
    {
        $file = $placement->files[$part];

        if (
            $this->disk !== null
            && ($this->write->destination->isPartitioned() || $this->write->destination->hasParts())
        ) {
            Attributes::postdate($file, $path);
        }

        // Replacing parts one by one would pass through a state with neither set whole. So all new parts become
        // visible first, under the names that append() would give them.
        $waits = count($placement->files) > 1 && $this->publisher->canRename;
        $waiting = $waits ? $placement->target->path($part, $placement->run) : $file;

        // An upload can fail half way, so all are done before the first old file goes.
        if (!$waits && $this->publisher->upload !== null && $this->publisher->canRename) {
            $waiting = "{$placement->target->directory}/.{$placement->run}-" . basename($path);
        }

        if ($this->disk !== null && $this->disk->isLink($path)) {
            // size() goes through the system, which refuses links that other users have planted in /tmp.
            OpenBasedir::check($path);
            $path = (
                $this->disk->size($path) === null ? null : $this->disk->realPath($path)
            ) ?? throw WriteException::brokenLink($path);

            // The link may lead to another file system, where only a file that is there already can be renamed.
            $waiting = dirname($path) . '/.' . basename($path) . "-{$placement->run}.tmp";
            unset($this->stale[$path]);
        }

        if (array_key_exists($path, $this->replacements)) {
            throw WriteException::sharedPath($path);
        }

        $this->replacements[$path] = $waiting;

        return $waiting === $file ? [] : [$waiting => $file];
    }

    /** The same for a name that was free when the plan was made. False for one under which a file was only to wait. */
    public function addLate(string $file, string $path): bool
    {
        if (in_array($path, $this->replacements, strict: true)) {
            return false;
        }

        $this->replacements[$path] = $file;

        return true;
    }

    public function steps(): int
    {
        return count($this->replacements) + count($this->stale);
    }

    /**
     * Marks the point of no return, once the new files will outlast a power cut.
     *
     * @param list<string> $placed
     * @param list<string> $directories those that they changed
     */
    public function proceed(?Journal $journal, array $placed, array $directories): void
    {
        // A file that went to the target of a link may have been copied there.
        $this->write->sync(array_values(array_filter($placed, static fn(string $path): bool => str_ends_with(
            $path,
            '.tmp',
        ))));
        $this->write->sync($placed === [] ? [] : $directories);
        $journal?->proceed($this->write->area()->directory, $this->replacements, [
            ...array_keys($this->stale),
            ...array_map(static fn(string $path): string => "{$path}/", $this->emptied),
        ]);
    }

    /** Whether a file has this name, which the new one then takes over. */
    public function takesOver(string $path): bool
    {
        $isListed = array_key_exists($path, $this->stale);
        unset($this->stale[$path]);

        if ($isListed || !$this->write->store->exists($path)) {
            return $isListed;
        }

        // Where case is ignored, the old file was listed under another spelling, which now means the new file.
        if ($this->write->ignoresCase()) {
            $isOther = static fn(string $old): bool => strcasecmp($old, $path) !== 0;
            $this->stale = array_filter($this->stale, $isOther, ARRAY_FILTER_USE_KEY);
        }

        return true;
    }

    /** @param Closure(): void $abandon takes the commit back */
    public function replaceAll(Closure $abandon): void
    {
        $isFirst = true;

        foreach ($this->replacements as $path => $file) {
            try {
                $this->publisher->replace($file, $path);
            } catch (RuntimeException $failure) {
                // Once old rows are gone the new ones must stay, and the journal lets the next run finish.
                if ($isFirst) {
                    $abandon();
                }

                throw $failure;
            }

            $isFirst = false;
            $this->progress->tick();
        }

        $this->write->sync(array_map(dirname(...), array_keys($this->replacements)));
    }

    public function removeAll(): void
    {
        foreach (array_keys($this->stale) as $path) {
            $this->write->store->remove($path);
            $this->progress->tick();
        }

        $removed = array_filter($this->emptied, $this->write->store->removeDirectory(...));

        // Otherwise a power cut could bring old rows back beside the new ones.
        $this->write->sync(array_values(array_diff(array_map(dirname(...), [
            ...array_keys($this->stale),
            ...$removed,
        ]), $removed)));
    }
}
