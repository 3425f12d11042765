<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Lock;

use Flow\ETL\Foundation\Progress;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Store\Disk;

/**
 * The sole right to commit in a directory and below it.
 *
 * Its holder keeps a lock on a hidden directory there, which the system releases however the process ends. The root
 * itself is not locked, since scripts do that for ends of their own. Where roots nest, the inner one gives way and the
 * outer one waits as it holds on, so nobody waits in a circle.
 *
 * @internal
 */
final class CommitLock
{
    /** @var array<string, int|false> the process that holds each lock of this one, or of its parent, by real path */
    private static array $held = [];

    private function __construct(
        private readonly string $realRoot,
        private ?LockDirectory $lockDirectory,
    ) {
        self::$held[$realRoot] = getmypid();
    }

    public function __destruct()
    {
        $this->release();
    }

    /**
     * Waits until no commit has its root in this directory, and sees to one that was cut short. It needs no right to
     * write unless there is such a one.
     *
     * @return bool whether there was a commit
     */
    public static function await(string $root, Disk $disk, Progress $progress = new Progress()): bool
    {
        for ($hasWaited = false; LockDirectory::isIn($root, $disk); $hasWaited = true) {
            $lockDirectory = LockDirectory::lock($root, $disk);

            if ($lockDirectory !== false) {
                $wasCutShort = $lockDirectory !== null && (new Recovery($root, $disk))->run();
                $lockDirectory?->remove();

                return $hasWaited || $wasCutShort;
            }

            self::pause($root, $disk, $progress);
        }

        return $hasWaited;
    }

    /** As await(), for the directory and all above it. */
    public static function awaitAround(string $directory, Disk $disk): bool
    {
        $hasWaited = false;

        foreach (self::lineage($directory, $disk) as $root) {
            $hasWaited = self::await($root, $disk) || $hasWaited;
        }

        return $hasWaited;
    }

    /** Whether this process is in the middle of a commit, as it is when a heartbeat calls from there. */
    public static function isHeldHere(): bool
    {
        return in_array(getmypid(), self::$held, strict: true);
    }

    /** @return ?self null where directories cannot be locked */
    public static function take(string $root, Disk $disk, Progress $progress = new Progress()): ?self
    {
        $above = self::lineage($root, $disk);
        $realRoot = array_shift($above);

        while ($realRoot !== null) {
            $lockDirectory = self::mark($root, $disk, $progress);

            if ($lockDirectory === null) {
                return null;
            }

            $lock = new self($realRoot, $lockDirectory);
            $outer = array_filter($above, static fn(string $outer): bool => self::isTaken($outer, $disk));

            if ($outer === []) {
                if (LockDirectory::hasJournal($root, $disk)) {
                    (new Recovery($root, $disk))->run();
                }

                return $lock;
            }

            $lock->release();
            array_map(static fn(string $outer): bool => self::await($outer, $disk, $progress), $outer);
        }

        return null;
    }

    public function release(): void
    {
        if ($this->lockDirectory !== null && (self::$held[$this->realRoot] ?? null) === getmypid()) {
            unset(self::$held[$this->realRoot]);
            $this->lockDirectory->remove();
        }

        $this->lockDirectory = null;
    }

    private static function isTaken(string $root, Disk $disk): bool
    {
        $lockDirectory = LockDirectory::isIn($root, $disk) ? LockDirectory::lock($root, $disk) : null;

        if ($lockDirectory instanceof LockDirectory) {
            $isCutShort = LockDirectory::hasJournal($root, $disk);
            $lockDirectory->remove();

            return $isCutShort;
        }

        return $lockDirectory === false;
    }

    /** @return list<string> the real paths of a directory and those above it; the top is the empty string */
    private static function lineage(string $directory, Disk $disk): array
    {
        $real = $disk->realPath("{$directory}/");
        $lineage = [];

        for ($names = $real === null ? [] : explode('/', rtrim($real, '/')); $names !== []; array_pop($names)) {
            $lineage[] = implode('/', $names);
        }

        return $lineage;
    }

    private static function mark(string $root, Disk $disk, Progress $progress): ?LockDirectory
    {
        $directory = "{$root}/" . LockDirectory::NAME;

        while (true) {
            $isNew = $disk->createDirectory($directory);

            if (!$isNew && $disk->isLink($directory)) {
                throw RuntimeException::cannot(
                    'commit in',
                    $root,
                    'its ' . LockDirectory::NAME . ' is a link. Remove that',
                );
            }

            $lockDirectory = LockDirectory::lock($root, $disk);

            if ($lockDirectory === null && $isNew) {
                $disk->removeDirectory($directory);
            }

            if ($lockDirectory !== false) {
                return $lockDirectory;
            }

            self::pause($root, $disk, $progress);
        }
    }

    /** Waiting in short sleeps leaves room for signals, time limits and heartbeats. */
    private static function pause(string $root, Disk $disk, Progress $progress): void
    {
        if ((self::$held[rtrim((string) $disk->realPath("{$root}/"), '/')] ?? null) === getmypid()) {
            throw RuntimeException::cannot('use', $root, 'this process is in the middle of a commit there');
        }

        $progress->tick();
        usleep(random_int(200, 3000));
    }
}
