<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

/**
 * The identities, modes and times of the files on a Disk.
 *
 * @internal
 */
final class Attributes
{
    /** How far a file's time may be set ahead of the clock, in seconds. */
    private const LEAD = 60;

    /** Keeps those who cannot write in a directory from opening its files. They can still list and lock it. */
    public static function closeToReaders(string $directory): void
    {
        $mode = self::of($directory)['mode'] ?? null;

        if ($mode !== null) {
            (new Warnings())->during(static fn(): bool => chmod($directory, $mode & 0o7777 & ~((~$mode & 0o022) >> 1)));
        }
    }

    public static function isSameFile(string $one, string $other): bool
    {
        [$first, $second] = [self::of($one), self::of($other)];

        return (
            $first !== null
            && $second !== null
            && [$first['dev'], $first['ino']] === [$second['dev'], $second['ino']]
        );
    }

    /**
     * Dates a file after the one that it replaces. PHP has times only in seconds and inodes are soon used again, so a
     * reader could otherwise take the successor of a successor for the file that it listed.
     */
    public static function postdate(string $file, string $predecessor): void
    {
        $time = self::of($predecessor)['mtime'] ?? 0;

        if ($time >= (self::of($file)['mtime'] ?? PHP_INT_MAX) && $time < (time() + self::LEAD)) {
            (new Warnings())->during(static fn(): bool => touch($file, $time + 1));
        }
    }

    /**
     * A directory with the same stamp has the same names, and a stamp costs far less than a listing. There is none
     * unless any change would show, which takes a time older than the clock's step.
     *
     * @param list<string> $directories
     *
     * @return list<?string>
     */
    public static function stamps(array $directories): array
    {
        clearstatcache();

        return (new Warnings())->during(static function () use ($directories): array {
            [$stamps, $recent] = [[], time() - 2];

            foreach ($directories as $directory) {
                $time = filectime($directory);
                $stamps[] = $time === false || $time >= $recent ? null : $time . ' ' . (int) fileinode($directory);
            }

            return $stamps;
        });
    }

    /** @return ?array<array-key, int> */
    public static function of(string $path): ?array
    {
        clearstatcache();
        $status = (new Warnings())->during(static fn(): array|false => stat($path));

        return $status === false ? null : $status;
    }
}
