<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Commit;

use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\Warnings;
use Flow\Filesystem\Lock;

/**
 * The hidden directory that stands in a root during a commit, locked. A file in it is locked as well, since NFS shows
 * other machines the locks of files but not those of directories.
 *
 * @internal
 */
final class Marker
{
    public const NAME = '.flow-commit';

    /** @param list<Lock> $locks on the directory, then on the file */
    private function __construct(
        private readonly string $directory,
        private readonly Filesystem $filesystem,
        private array $locks,
    ) {}

    public static function isIn(string $root, Filesystem $filesystem): bool
    {
        return $filesystem->isDirectory("{$root}/" . self::NAME) && !$filesystem->isLink("{$root}/" . self::NAME);
    }

    /** @return self|false|null false if it is locked already or gone, null if it cannot be locked at all */
    public static function lock(string $root, Filesystem $filesystem): self|false|null
    {
        $directory = "{$root}/" . self::NAME;
        $lock = $filesystem->lock($directory);

        if (!$lock instanceof Lock) {
            return $lock;
        }

        $file = "{$directory}/lock";
        $second = $filesystem->isLink($file)
            ? null
            : (new Warnings())->during(static fn(): Lock|false|null => self::lockFile($file));

        return $second === false
            ? false
            : new self($directory, $filesystem, $second === null ? [$lock] : [$lock, $second]);
    }

    /** Gives up the locks. A journal keeps the directory, for whoever comes next. */
    public function remove(): void
    {
        (new Warnings())->during(fn(): bool => unlink("{$this->directory}/lock"));

        // NFS keeps a removed file under another name while it is open.
        $this->locks = array_slice($this->locks, 0, 1);
        $this->filesystem->removeDirectory($this->directory);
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
