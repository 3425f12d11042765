<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Memory;

use Flow\ETL\Foundation\OpenBasedir;

/**
 * The memory that Linux's control groups allow this process, as Docker, Kubernetes and systemd set it.
 *
 * @internal
 */
final class ContainerLimit
{
    private static ?int $bytes = null;

    /** PHP_INT_MAX if there is no limit, or none that can be read. */
    public static function bytes(): int
    {
        return self::$bytes ??= min([
            PHP_INT_MAX,
            ...array_filter(array_map(
                // Version 2 spells no limit as "max", which gives 0.
                static fn(string $file): int => (int) self::read($file),
                self::files(),
            )),
        ]);
    }

    /** @return list<string> those of the process's group and of all above it, since each of them binds */
    private static function files(): array
    {
        $files = [];

        foreach (explode("\n", self::read('/proc/self/cgroup')) as $line) {
            [, $controllers, $group] = explode(':', $line, 3) + ['', 'none', ''];
            $pattern = match (true) {
                $controllers === '' => '/sys/fs/cgroup%s/memory.max',
                in_array('memory', explode(',', $controllers), true) => '/sys/fs/cgroup/memory%s/memory.limit_in_bytes',
                default => null,
            };

            // A container often sees its own group as the root, while the path names it as the host does.
            for ($names = explode('/', rtrim($group, '/')); $pattern !== null && $names !== []; array_pop($names)) {
                $files[] = sprintf($pattern, implode('/', $names));
            }
        }

        return $files;
    }

    private static function read(string $file): string
    {
        return OpenBasedir::refusal($file) === null && is_readable($file) ? (string) file_get_contents($file) : '';
    }
}
