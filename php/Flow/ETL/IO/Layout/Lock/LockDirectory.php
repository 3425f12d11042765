<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Lock;

use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Lock;

/**
 * The hidden directory that stands in a root during a commit, locked. A file in it is locked as well, since NFS shows
 * other machines the locks of files but not those of directories.
 *
 * @internal
 */
final class LockDirectory
{
    public const NAME = '.flow-commit';

    /** The journal's two records. */
    public const UNDO = 'undo';

    public const REDO = 'redo';

    /** @param list<Lock> $locks on the directory, then on the file */
    private function __construct(
        private readonly string $directory,
        private readonly Disk $disk,
        private array $locks,
    ) {}

    public static function hasJournal(string $root, Disk $disk): bool
    {
        $directory = "{$root}/" . self::NAME;

        return $disk->exists("{$directory}/" . self::UNDO) || $disk->exists("{$directory}/" . self::REDO);
    }

    public static function isIn(string $root, Disk $disk): bool
    {
        return $disk->isDirectory("{$root}/" . self::NAME) && !$disk->isLink("{$root}/" . self::NAME);
    }

    /** @return self|false|null false if it is locked already or gone, null if it cannot be locked at all */
    public static function lock(string $root, Disk $disk): self|false|null
    {
        $directory = "{$root}/" . self::NAME;
        $lock = $disk->lock($directory);

        if (!$lock instanceof Lock) {
            return $lock;
        }

        $file = "{$directory}/lock";
        $second = $disk->isLink($file) ? null : $disk->lockFile($file);

        return $second === false ? false : new self($directory, $disk, $second === null ? [$lock] : [$lock, $second]);
    }

    /** Gives up the locks. A journal keeps the directory, for whoever comes next. */
    public function remove(): void
    {
        try {
            $this->disk->remove("{$this->directory}/lock");
        } catch (RuntimeException) {
            // A reader may have no right to.
            $this->locks = [];

            return;
        }

        // NFS keeps a removed file under another name while it is open.
        $this->locks = array_slice($this->locks, 0, 1);
        $this->disk->removeDirectory($this->directory);
        $this->locks = [];
    }
}
