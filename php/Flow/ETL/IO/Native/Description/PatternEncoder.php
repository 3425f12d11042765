<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Functions\Arrays\Containers;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;

/**
 * Describes a regular expression to the engine, which compiles it with PHP's own PCRE library.
 *
 * @internal
 */
final class PatternEncoder
{
    private const PLAIN = '{^([/#~!@%|])(.*)\1([imsxuDU]*)$}sD';

    /** The engine refuses verbs, escapes that move the start of a match, and groups that share a name. */
    private const UNUSUAL = '/\(\*|\(\?[a-zA-Z^]*J|\\\\[CGK]/';

    /** In a replacement: an escaped backslash or dollar sign, or the number of a group. */
    private const REFERENCE = '/(\\\\[\\\\$]|[\\\\$]\d\d?|\$\{\d\d?\})/';

    /** PCRE's own limit. A match that reaches it is left to PHP. */
    private const MOST_STEPS = 10_000_000;

    /** @return !Shape::Expr|null */
    public static function encode(RowFunction $function, Operands $operands): ?array
    {
        $source = $operands->text(0);
        $pattern = $source !== null ? self::pattern($source) : null;
        $action = match (true) {
            $pattern === null => null,
            $function->name === 'regexReplace' => self::replacement($operands->constant(1), $operands->constant(3)),
            $function->name === 'regexMatch', $function->name === 'regexMatchAll' => $operands->constant(2) !== null
                && $operands->constant(3) === 0
                    ? 'test'
                    : null,
            default => $operands->constant(2) === 0 ? self::groups($function, (string) $source) : null,
        };

        return (
            $action === null || $pattern === null
                ? null
                : [
                    'pattern' => [
                        [...$pattern, 'action' => $action],
                        $operands->at($function->name === 'regexReplace' ? 2 : 1),
                    ],
                ]
        );
    }

    /** @return ?array{groups: !Shape::Groups} */
    private static function groups(RowFunction $function, string $pattern): ?array
    {
        $flags = (int) $function->options['flags'];
        $order = $flags & ~PREG_UNMATCHED_AS_NULL;
        $layout = match (true) {
            !str_ends_with($function->name, 'All') => $order === 0 ? 'first' : null,
            $order === PREG_SET_ORDER => 'by_match',
            default => $order === 0 || $order === PREG_PATTERN_ORDER ? 'by_group' : null,
        };
        $type = Expressions::type($function);
        $isNamed = ColumnKind::of($layout === 'by_match' ? Containers::item($type) : $type) === ColumnKind::Map;
        // Even without a match, this has every key: each name, and after it the group's number.
        [$found, $keys, $group] = [[], [], 0];
        preg_match_all($pattern, '', $found);

        /** @var list<int|string> $names */
        $names = array_keys($found);

        foreach ($names as $key) {
            $keys[] = [base64_encode((string) $key), is_int($key) ? $group++ : $group];
        }

        return (
            $layout === null
                ? null
                : ['groups' => [
                    'layout' => $layout,
                    'keys' => $isNamed ? $keys : null,
                    'unmatched_as_null' => $flags !== $order,
                    'none_as_null' => $function->name !== 'stringMatchAll',
                ]]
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
    private static function replacement(mixed $text, mixed $limit): ?array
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
