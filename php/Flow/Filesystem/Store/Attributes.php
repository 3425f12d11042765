<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

use Flow\Filesystem\Exception\RuntimeException;

/**
 * The owners, permissions and times of the files on a Disk.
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

    /** Gives a file the permissions of another, and its owner and group as far as this process may. */
    public static function inherit(string $file, string $from): void
    {
        [$old, $new, $warnings] = [self::of($from), self::of($file), new Warnings()];

        if ($old === null || $new === null) {
            return;
        }

        $mode = $old['mode'] & 0o777;

        // Another group must not get what was meant for the old one.
        if (
            $old['gid'] !== $new['gid']
            && !$warnings->during(static fn(): bool => function_exists('chgrp') && chgrp($file, $old['gid']))
        ) {
            $mode &= 0o707 | (($mode & 0o007) << 3);
        }

        if ($mode !== ($new['mode'] & 0o777) && !$warnings->during(static fn(): bool => chmod($file, $mode))) {
            throw RuntimeException::cannot('keep the permissions of', $from, $warnings->reason());
        }

        if ($old['uid'] !== $new['uid'] && function_exists('chown')) {
            $warnings->during(static fn(): bool => chown($file, $old['uid']));
        }
    }

    /** Whether it belongs to the user of this process. */
    public static function isOwn(string $path): bool
    {
        $owner = self::of($path)['uid'] ?? null;

        if (function_exists('posix_geteuid')) {
            return $owner === posix_geteuid();
        }

        $file = (new Warnings())->during(tmpfile(...));

        return $file !== false && $owner === (fstat($file)['uid'] ?? false);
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

    /** Whether users of this directory are kept from removing each other's files, as in /tmp. */
    public static function isSticky(string $directory): bool
    {
        return ((self::of($directory)['mode'] ?? 0) & 0o1000) !== 0;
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
    private static function of(string $path): ?array
    {
        clearstatcache();
        $status = (new Warnings())->during(static fn(): array|false => stat($path));

        return $status === false ? null : $status;
    }
}
