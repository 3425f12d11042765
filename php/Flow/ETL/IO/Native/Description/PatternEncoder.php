<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\Native\Shape;

/**
 * Describes a regular expression to the engine, which compiles it with PHP's own PCRE library.
 *
 * @internal
 */
final class PatternEncoder
{
    private const PLAIN = '{^([/#~!@%|])(.*)\1([imsxuDU]*)$}sD';

    /** The engine refuses verbs, and escapes that move the start of a match. */
    private const UNUSUAL = '/\(\*|\\\\[CGK]/';

    /** In a replacement: an escaped backslash or dollar sign, or the number of a group. */
    private const REFERENCE = '/(\\\\[\\\\$]|[\\\\$]\d\d?|\$\{\d\d?\})/';

    /** PCRE's own limit. A match that reaches it is left to PHP. */
    private const MOST_STEPS = 10_000_000;

    /**
     * @param list<int|string|null> $constants the function's operands, with null for those that vary
     * @param list<!Shape::Expr> $operands
     *
     * @return !Shape::Expr|null
     */
    public static function encode(string $function, array $constants, mixed $flags, array $operands): ?array
    {
        $action = match ($function) {
            'regexReplace' => self::replacement($constants[1], $constants[3]),
            'regexMatch', 'regexMatchAll' => $constants[2] !== null && $constants[3] === 0 ? 'test' : null,
            default => $constants[2] === 0 && ($flags === 0 || $flags === PREG_UNMATCHED_AS_NULL)
                ? ['groups' => ['unmatched_as_null' => $flags !== 0]]
                : null,
        };
        $pattern = is_string($constants[0]) ? self::pattern($constants[0]) : null;

        return (
            $action === null || $pattern === null
                ? null
                : ['pattern' => [[...$pattern, 'action' => $action], $operands[$function === 'regexReplace' ? 2 : 1]]]
        );
    }

    /** @return ?array{source: string, modifiers: string, most_steps: int} */
    private static function pattern(string $pattern): ?array
    {
        $parts = [];
        $isPlain =
            preg_match(self::PLAIN, $pattern, $parts) === 1
            && preg_match(self::UNUSUAL, $pattern) === 0
            && filter_var(ini_get('pcre.jit'), FILTER_VALIDATE_BOOL)
            // In other locales, PHP has other letters.
            && preg_match('/^(C|POSIX)(\.UTF-?8)?$/iD', (string) setlocale(LC_CTYPE, '0')) === 1;

        if (!$isPlain || !self::compiles($pattern)) {
            return null;
        }

        return [
            'source' => base64_encode($parts[2]),
            'modifiers' => $parts[3],
            'most_steps' => max(0, min(self::MOST_STEPS, (int) ini_get('pcre.backtrack_limit'))),
        ];
    }

    private static function compiles(string $pattern): bool
    {
        set_error_handler(static fn(): bool => true);

        try {
            return preg_match($pattern, '') !== false;
        } finally {
            restore_error_handler();
        }
    }

    /** @return ?array{replace: array{pieces: list<!Shape::Piece>, most: int}} */
    private static function replacement(int|string|null $text, int|string|null $limit): ?array
    {
        if (!is_string($text) || !is_int($limit) || $limit < -1 || $limit === 0) {
            return null;
        }

        /** @var list<string> $parts */
        $parts = preg_split(self::REFERENCE, $text, flags: PREG_SPLIT_DELIM_CAPTURE);
        $pieces = [];

        foreach (array_filter($parts, static fn(string $part): bool => $part !== '') as $place => $part) {
            $pieces[] = match (true) {
                ($place % 2) === 0 => ['text' => base64_encode($part)],
                $part === '\\\\', $part === '\\$' => ['text' => base64_encode(substr($part, 1))],
                default => ['group' => (int) trim($part, '\\${}')],
            };
        }

        return ['replace' => ['pieces' => $pieces, 'most' => $limit === -1 ? PHP_INT_MAX : $limit]];
    }
}
