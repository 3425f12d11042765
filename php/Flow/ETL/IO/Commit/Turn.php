<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Commit;

use Flow\ETL\Foundation\Progress;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Lock;

/**
 * The sole right to commit in a directory and below it.
 *
 * Its holder keeps a lock on a hidden directory there, which the system releases however the process ends. The root
 * itself is not locked, since scripts do that for ends of their own. Where roots nest, the inner one gives way and the
 * outer one waits as it holds on, so nobody waits in a circle.
 *
 * @internal
 */
final class Turn
{
    public const MARKER = '.flow-commit';

    /** @var array<string, int|false> the process that holds each turn of this one, or of its parent, by real path */
    private static array $held = [];

    private function __construct(
        private readonly string $root,
        private readonly string $realRoot,
        private readonly Filesystem $filesystem,
        private ?Lock $lock,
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
    public static function await(string $root, Filesystem $filesystem, Progress $progress = new Progress()): bool
    {
        $marker = "{$root}/" . self::MARKER;

        for (
            $hasWaited = false;
            $filesystem->isDirectory($marker) && !$filesystem->isLink($marker);
            $hasWaited = true
        ) {
            $lock = $filesystem->lock($marker);

            if ($lock !== false) {
                $wasCutShort = $lock !== null && (new Journal($root, $filesystem))->recover();

                if ($lock !== null) {
                    $filesystem->removeDirectory($marker);
                }

                return $hasWaited || $wasCutShort;
            }

            self::pause($root, $filesystem, $progress);
        }

        return $hasWaited;
    }

    /** As await(), for the directory and all above it. */
    public static function awaitAround(string $directory, Filesystem $filesystem): bool
    {
        $hasWaited = false;

        foreach (self::lineage($directory, $filesystem) as $root) {
            $hasWaited = self::await($root, $filesystem) || $hasWaited;
        }

        return $hasWaited;
    }

    /** Whether this process is in the middle of a commit, as it is when a heartbeat calls from there. */
    public static function isHeldHere(): bool
    {
        return in_array(getmypid(), self::$held, strict: true);
    }

    /** @return ?self null where directories cannot be locked */
    public static function take(string $root, Filesystem $filesystem, Progress $progress = new Progress()): ?self
    {
        $above = self::lineage($root, $filesystem);
        $realRoot = array_shift($above);

        while ($realRoot !== null) {
            $lock = self::lock($root, $filesystem, $progress);

            if ($lock === null) {
                return null;
            }

            $turn = new self($root, $realRoot, $filesystem, $lock);
            unset($lock);
            $outer = array_filter($above, static fn(string $outer): bool => self::isTaken($outer, $filesystem));

            if ($outer === []) {
                (new Journal($root, $filesystem))->recover();

                return $turn;
            }

            $turn->release();
            array_map(static fn(string $outer): bool => self::await($outer, $filesystem, $progress), $outer);
        }

        return null;
    }

    public function release(): void
    {
        if ($this->lock !== null && (self::$held[$this->realRoot] ?? null) === getmypid()) {
            unset(self::$held[$this->realRoot]);

            // A journal keeps the directory, for whoever comes next.
            $this->filesystem->removeDirectory("{$this->root}/" . self::MARKER);
        }

        $this->lock = null;
    }

    private static function isTaken(string $root, Filesystem $filesystem): bool
    {
        $marker = "{$root}/" . self::MARKER;

        if (!$filesystem->isDirectory($marker) || $filesystem->isLink($marker)) {
            return false;
        }

        $lock = $filesystem->lock($marker);

        return $lock === false || $lock !== null && (new Journal($root, $filesystem))->isOpen();
    }

    /** @return list<string> the real paths of a local directory and those above it; the top is the empty string */
    private static function lineage(string $directory, Filesystem $filesystem): array
    {
        $real = str_starts_with("{$directory}/", '/') ? $filesystem->realPath("{$directory}/") : null;
        $lineage = [];

        for ($names = $real === null ? [] : explode('/', rtrim($real, '/')); $names !== []; array_pop($names)) {
            $lineage[] = implode('/', $names);
        }

        return $lineage;
    }

    private static function lock(string $root, Filesystem $filesystem, Progress $progress): ?Lock
    {
        $marker = "{$root}/" . self::MARKER;

        while (true) {
            $isNew = $filesystem->createDirectory($marker);

            if (!$isNew && $filesystem->isLink($marker)) {
                throw RuntimeException::cannot('commit in', $root, 'its ' . self::MARKER . ' is a link. Remove that');
            }

            $lock = $filesystem->lock($marker);

            if ($lock === null && $isNew) {
                $filesystem->removeDirectory($marker);
            }

            if ($lock !== false) {
                return $lock;
            }

            self::pause($root, $filesystem, $progress);
        }
    }

    /** Waiting in short sleeps leaves room for signals, time limits and heartbeats. */
    private static function pause(string $root, Filesystem $filesystem, Progress $progress): void
    {
        if ((self::$held[rtrim((string) $filesystem->realPath("{$root}/"), '/')] ?? null) === getmypid()) {
            throw RuntimeException::cannot('use', $root, 'this process is in the middle of a commit there');
        }

        $progress->tick();
        usleep(random_int(200, 3000));
    }
}
