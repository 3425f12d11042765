<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Commit;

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
final class Turn
{
    /** @var array<string, int|false> the process that holds each turn of this one, or of its parent, by real path */
    private static array $held = [];

    private function __construct(
        private readonly string $realRoot,
        private ?Marker $marker,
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
        for ($hasWaited = false; Marker::isIn($root, $disk); $hasWaited = true) {
            $marker = Marker::lock($root, $disk);

            if ($marker !== false) {
                $wasCutShort = $marker !== null && (new Journal($root, $disk))->recover();
                $marker?->remove();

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
            $marker = self::mark($root, $disk, $progress);

            if ($marker === null) {
                return null;
            }

            $turn = new self($realRoot, $marker);
            $outer = array_filter($above, static fn(string $outer): bool => self::isTaken($outer, $disk));

            if ($outer === []) {
                if (Marker::hasJournal($root, $disk)) {
                    (new Journal($root, $disk))->recover();
                }

                return $turn;
            }

            $turn->release();
            array_map(static fn(string $outer): bool => self::await($outer, $disk, $progress), $outer);
        }

        return null;
    }

    public function release(): void
    {
        if ($this->marker !== null && (self::$held[$this->realRoot] ?? null) === getmypid()) {
            unset(self::$held[$this->realRoot]);
            $this->marker->remove();
        }

        $this->marker = null;
    }

    private static function isTaken(string $root, Disk $disk): bool
    {
        $marker = Marker::isIn($root, $disk) ? Marker::lock($root, $disk) : null;

        if ($marker instanceof Marker) {
            $isCutShort = Marker::hasJournal($root, $disk);
            $marker->remove();

            return $isCutShort;
        }

        return $marker === false;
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

    private static function mark(string $root, Disk $disk, Progress $progress): ?Marker
    {
        $directory = "{$root}/" . Marker::NAME;

        while (true) {
            $isNew = $disk->createDirectory($directory);

            if (!$isNew && $disk->isLink($directory)) {
                throw RuntimeException::cannot('commit in', $root, 'its ' . Marker::NAME . ' is a link. Remove that');
            }

            $marker = Marker::lock($root, $disk);

            if ($marker === null && $isNew) {
                $disk->removeDirectory($directory);
            }

            if ($marker !== false) {
                return $marker;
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
