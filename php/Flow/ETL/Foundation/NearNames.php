<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation;

/**
 * Tells a mistyped name from one that is just absent.
 *
 * @internal
 */
final class NearNames
{
    /** Shorter names that differ in one letter are mostly different words. */
    private const SHORTEST = 4;

    /**
     * Those worth suggesting for a name that is an error in any case.
     *
     * @param list<string> $candidates
     * @return list<string>
     */
    public static function similar(string $name, array $candidates): array
    {
        $tolerance = max(1, intdiv(strlen($name) + 1, 3));

        return array_values(array_filter(
            $candidates,
            static fn(string $other): bool => (
                levenshtein(strtolower($name), strtolower($other)) <= $tolerance
                || self::isSlip($name, $other)
            ),
        ));
    }

    /**
     * For a name that may be absent: the one that it is so near to that it must have been meant.
     *
     * @param list<string> $candidates
     */
    public static function meant(string $name, array $candidates): ?string
    {
        return (
            array_values(array_filter($candidates, static fn(string $other): bool => self::isSlip($name, $other)))[0]
            ?? null
        );
    }

    /** They differ in case and separators, and by one letter or one swap at most. `q1` and `q2` are a series. */
    private static function isSlip(string $name, string $other): bool
    {
        [$a, $b] = [self::letters($name), self::letters($other)];

        if ($a === $b) {
            return $a !== '';
        }

        $numbers = static fn(string $text): string => (string) preg_replace('/\D+/', '', $text);

        if (
            max(strlen($a), strlen($b)) < self::SHORTEST
            || $numbers($a) !== $numbers($b)
            || self::areLabelled($name, $other)
        ) {
            return false;
        }

        $at = strspn($a ^ $b, "\0");

        return levenshtein($a, $b) === 1 || substr_replace($a, strrev(substr($a, $at, 2)), $at, 2) === $b;
    }

    /** As `pos_x` and `pos_y` are, or `name` and `c_name`: by a word of one letter. */
    private static function areLabelled(string $name, string $other): bool
    {
        $unlabelled = static fn(string $text): string => self::letters((string) preg_replace(
            '/(?<![^\s_.-])[a-z](?![^\s_.-])/i',
            '',
            $text,
        ));

        return $unlabelled($name) === $unlabelled($other);
    }

    private static function letters(string $name): string
    {
        return str_replace([' ', '_', '-', '.'], '', strtolower($name));
    }
}
