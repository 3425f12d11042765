<?php

declare(strict_types=1);

namespace Flow\Filesystem\Path;

use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Store;
use Generator;

/**
 * Patterns as a filesystem has them. Unlike those of a reader, they match hidden names too.
 *
 * @internal
 */
final class Glob
{
    /** @return list<string> the locations that the rest of a pattern matches below a directory, in byte order */
    public static function expand(Store $store, string $directory, string $rest): array
    {
        $found = array_unique(iterator_to_array(self::walk($store, $directory, self::segments($rest)), false));
        sort($found, SORT_STRING);

        return $found;
    }

    public static function matches(string $pattern, string $path): bool
    {
        return self::fits(self::segments($pattern), explode('/', trim($path, '/')));
    }

    /** The segments before the first that has a wildcard. */
    public static function root(string $pattern): string
    {
        $start = (string) (((array) preg_split(Wildcards::ANY, $pattern, 2))[0] ?? '');

        return $start === $pattern ? $pattern : substr($start, 0, (int) strrpos($start, '/'));
    }

    /**
     * @param list<string> $segments
     * @param list<string> $names
     */
    private static function fits(array $segments, array $names): bool
    {
        if ($segments === [] || $names === []) {
            return $segments === $names;
        }

        [$rest, $below] = [array_slice($segments, 1), array_slice($names, 1)];

        return $segments[0] === '**'
            ? self::fits($rest, $names) || self::fits($segments, $below)
            : self::fitsName($segments[0], $names[0]) && self::fits($rest, $below);
    }

    private static function fitsName(string $segment, string $name): bool
    {
        $regex = $segment === $name ? null : Wildcards::compile($segment)[0];

        return $regex === null ? $segment === $name : preg_match($regex, $name) === 1;
    }

    /** @return list<string> */
    private static function segments(string $pattern): array
    {
        return Wildcards::split(trim($pattern, '/'));
    }

    /**
     * @param list<string> $segments
     *
     * @return Generator<int, string>
     */
    private static function walk(Store $store, string $directory, array $segments): Generator
    {
        [$segment, $rest] = [$segments[0], array_slice($segments, 1)];

        if ($segment === '**') {
            yield from self::walk($store, $directory, $rest);
        }

        foreach (array_diff($store->names($directory), ['']) as $name) {
            $path = "{$directory}/{$name}";

            if (!self::fitsName($segment, $name)) {
                continue;
            }

            // A link may lead back to where the walk came from.
            if ($rest === []) {
                yield $path;
            } elseif (
                $store->isDirectory($path) && !($segment === '**' && $store instanceof Disk && $store->isLink($path))
            ) {
                yield from self::walk($store, $path, $segment === '**' ? $segments : $rest);
            }
        }
    }
}
