<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\ETL\Foundation\OpenBasedir;
use Flow\ETL\IO\Layout\Lock\LockDirectory;
use Flow\ETL\IO\Layout\Lock\Recovery;
use Flow\ETL\IO\Layout\Partition\RunId;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Store\Attributes;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Lock;
use Flow\Filesystem\Store\NewDirectories;
use Flow\Filesystem\Store\Store;
use Flow\Filesystem\Store\Stores;

/**
 * A run's hidden directory in the root of its destination.
 *
 * The run holds a lock on it, which the system releases however the process ends. So a staging directory that can be
 * locked belongs to a dead run. Where directories cannot be locked, none is ever taken for dead.
 *
 * @internal
 */
final class StagingArea
{
    /** Each loss takes another process acting between two of our system calls. */
    private const ATTEMPTS = 8;

    /** Lists the directories that a commit is about to create, relative to the root. */
    private const JOURNAL = '.directories';

    private const NAME = '~^\.flow-tmp-[0-9a-f]{16}-[0-9a-f]{8}$~D';

    private function __construct(
        private readonly Store $store,
        public readonly string $directory,
        public readonly ?Lock $lock,
    ) {}

    /** Clears what dead runs left. Whatever cannot be cleared is no reason to fail this run. */
    public static function clearDead(string $root, Disk $store): void
    {
        try {
            $names = (array) preg_grep(self::NAME, $store->names($root));
        } catch (RuntimeException) {
            return;
        }

        foreach ($names as $name) {
            $directory = "{$root}/{$name}";
            $lock = $store->isLink($directory) ? false : $store->lock($directory);
            $dead = $lock instanceof Lock ? new self($store, $directory, $lock) : null;

            if ($dead !== null && !$dead->isNeeded()) {
                $dead->removeJournaled();
                $dead->remove();
            }
        }
    }

    public static function create(Destination $destination, Store $store, NewDirectories $directories): self
    {
        OpenBasedir::check($destination->root);

        for ($attempt = 0; $attempt < self::ATTEMPTS; $attempt++) {
            $directory = self::newPath($destination);

            if (!$directories->create($directory)) {
                continue;
            }

            if (!$store instanceof Disk) {
                return new self($store, $directory, null);
            }

            $lock = $store->lock($directory);

            // Until it is locked, the directory looks dead, and another run may be clearing it.
            if ($lock !== false) {
                // Files get the permissions of those that they replace only in the commit.
                Attributes::closeToReaders($directory);

                return new self($store, $directory, $lock);
            }
        }

        throw RuntimeException::cannot('stage files in', $destination->root, 'another process keeps removing them');
    }

    /** In an object store, where keys need no directory. */
    public static function prefix(Destination $destination, Store $store): self
    {
        return new self($store, self::newPath($destination), null);
    }

    /** A private directory among the system's temporary files. */
    public static function scratch(Disk $disk): self
    {
        $area = self::create(Destination::temporary($disk), $disk, new NewDirectories($disk));
        chmod($area->directory, 0o700);

        return $area;
    }

    /** Whether names that differ only in case are one name here, as on macOS by default. */
    public function ignoresCase(): bool
    {
        return $this->store->exists($this->root() . '/' . strtoupper(basename($this->directory)));
    }

    /**
     * An empty partition directory counts as an existing partition. If this run dies before it fills these, the run
     * that clears its staging removes them too.
     *
     * @param list<string> $directories below the root
     */
    public function journal(array $directories): void
    {
        $start = strlen($this->root()) + 1;
        $lines = array_map(static fn(string $directory): string => substr($directory, $start) . "\0", $directories);

        if ($lines !== [] && $this->store instanceof Disk) {
            $this->store->append("{$this->directory}/" . self::JOURNAL, implode('', $lines));
        }
    }

    /** Never throws: it runs after a commit or a failure, and a later run clears what is left. */
    public function remove(): void
    {
        try {
            if (!$this->isNeeded()) {
                Stores::removeTree($this->store, $this->directory);
            }
        } catch (RuntimeException) {
            return;
        }
    }

    private static function newPath(Destination $destination): string
    {
        return "{$destination->root}/.flow-tmp-" . RunId::next() . '-' . hash('xxh32', $destination->uri);
    }

    /** Whether its commit is still to be finished or taken back. */
    private function isNeeded(): bool
    {
        [$store, $root] = [$this->store, $this->root()];

        return (
            $this->lock !== null
            && $store instanceof Disk
            && LockDirectory::hasJournal($root, $store)
            && (new Recovery($root, $store))->needs($this->directory)
        );
    }

    private function removeJournaled(): void
    {
        try {
            $lines = explode("\0", $this->store->open("{$this->directory}/" . self::JOURNAL)->content(), -1);
        } catch (RuntimeException) {
            return;
        }

        foreach ($lines as $line) {
            $segments = explode('/', $line);
            $isBelowRoot = array_intersect($segments, ['', '.', '..']) === [];

            while (
                $isBelowRoot
                && $segments !== []
                && $this->store->removeDirectory(implode('/', [$this->root(), ...$segments]))
            ) {
                array_pop($segments);
            }
        }
    }

    private function root(): string
    {
        return substr($this->directory, 0, (int) strrpos($this->directory, '/'));
    }
}
