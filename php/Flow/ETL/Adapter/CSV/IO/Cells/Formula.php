<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

/**
 * Text that a spreadsheet would run. It is written with an apostrophe in front, and so is such text that has
 * apostrophes of its own, so that the reader can always take one off.
 *
 * @internal
 */
final class Formula
{
    /** An equals sign always starts one, and so does any of the four signs in full width. */
    private const ALWAYS = '=|＝|＋|－|＠';

    /** After `+`, `-` or `@`: a pipe, a comparison, another sheet's cell, or a call. */
    private const ACTIVE = '[-+@](?:[^|=]*+[|=]|.*?![A-Za-z0-9$]|[^A-Za-z]*+[A-Za-z][^(]*+\()';

    /** After a sign with no space: a name, or arithmetic. The plus of an exponent is none. */
    private const SIGNED = '[-+](?! )(?:[^A-Za-z0-9]*+[A-Za-z]|[^0-9]*+[0-9].*?(?:[*^&]|(?<![eE])\+))';

    private const START = '[\x00-\x20]*+(?:' . self::ALWAYS . '|' . self::ACTIVE . '|' . self::SIGNED . ')';

    /**
     * @template T of array<int, null|string>
     * @param T $cells
     * @return T
     */
    public static function disarmAll(array $cells): array
    {
        foreach (self::among($cells, "'*+") as $row => $cell) {
            $cells[$row] = "'{$cell}";
        }

        return $cells;
    }

    /**
     * @template T of array<int, null|string>
     * @param T $cells
     * @return T
     */
    public static function restoreAll(array $cells): array
    {
        if (!str_contains(implode('', $cells), "'")) {
            return $cells;
        }

        foreach (self::among($cells, "'++") as $row => $cell) {
            $cells[$row] = substr($cell, 1);
        }

        return $cells;
    }

    public static function restore(string $cell): string
    {
        return str_starts_with($cell, "'") ? self::restoreAll([$cell])[0] : $cell;
    }

    /**
     * @param array<int, null|string> $cells
     * @return array<int, string>
     */
    private static function among(array $cells, string $apostrophes): array
    {
        /** @var array<int, string> $candidates */
        $candidates = preg_grep("/^{$apostrophes}[\\x00-\\x20]*+[-+@=\\xEF]/", array_filter($cells));

        // Should PCRE give up on a huge cell, it is taken for a formula.
        return array_filter(
            $candidates,
            static fn(string $cell): bool => \preg_match("/^'*+" . self::START . '/s', $cell) !== 0,
        );
    }
}
