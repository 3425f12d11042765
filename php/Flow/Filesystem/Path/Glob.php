<?php

declare(strict_types=1);

namespace Flow\Filesystem\Path;

/**
 * Patterns as a filesystem has them. Unlike those of a reader, they match hidden names too.
 *
 * @internal
 */
final class Glob
{
    public static function fitsName(string $segment, string $name): bool
    {
        $regex = $segment === $name ? null : Wildcards::compile($segment)[0];

        return $regex === null ? $segment === $name : preg_match($regex, $name) === 1;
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

    /** @return list<string> */
    public static function segments(string $pattern): array
    {
        return Wildcards::split(trim($pattern, '/'));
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
}
