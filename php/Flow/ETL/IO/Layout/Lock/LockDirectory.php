<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Lock;

use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Lock;
use Flow\Filesystem\Store\Warnings;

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
        $second = $disk->isLink($file)
            ? null
            : (new Warnings())->during(static fn(): Lock|false|null => self::lockFile($file));

        return $second === false ? false : new self($directory, $disk, $second === null ? [$lock] : [$lock, $second]);
    }

    /** Gives up the locks. A journal keeps the directory, for whoever comes next. */
    public function remove(): void
    {
        (new Warnings())->during(fn(): bool => unlink("{$this->directory}/lock"));

        // NFS keeps a removed file under another name while it is open.
        $this->locks = array_slice($this->locks, 0, 1);
        $this->disk->removeDirectory($this->directory);
        $this->locks = [];
    }

    private static function lockFile(string $path): Lock|false|null
    {
        // A shared lock is all that NFS gives to those who cannot write, and they only need to wait.
        $writable = fopen($path, 'ce');
        $handle = $writable === false ? fopen($path, 're') : $writable;
        $isHeld = 0;
        clearstatcache();

        if ($handle === false) {
            return is_dir(dirname($path)) ? null : false;
        }

        if (!flock($handle, ($writable === false ? LOCK_SH : LOCK_EX) | LOCK_NB, $isHeld)) {
            return $isHeld === 1 ? false : null;
        }

        return fileinode($path) === (fstat($handle)['ino'] ?? null) ? new Lock($handle) : false;
    }
}
