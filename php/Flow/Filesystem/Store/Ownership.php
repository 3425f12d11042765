<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

use Flow\Filesystem\Exception\RuntimeException;

/**
 * Who owns a file on a Disk, and how a successor keeps its permissions.
 *
 * @internal
 */
final class Ownership
{
    /** Gives a file the permissions of another, and its owner and group as far as this process may. */
    public static function inherit(string $file, string $from): void
    {
        [$old, $new, $warnings] = [Attributes::of($from), Attributes::of($file), new Warnings()];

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
        $owner = Attributes::of($path)['uid'] ?? null;

        if (function_exists('posix_geteuid')) {
            return $owner === posix_geteuid();
        }

        $file = (new Warnings())->during(tmpfile(...));

        return $file !== false && $owner === (fstat($file)['uid'] ?? false);
    }

    /** Whether users of this directory are kept from removing each other's files, as in /tmp. */
    public static function isSticky(string $directory): bool
    {
        return ((Attributes::of($directory)['mode'] ?? 0) & 0o1000) !== 0;
    }
}
