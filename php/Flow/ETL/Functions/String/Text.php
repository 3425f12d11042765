<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\String;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\Trim\Type as TrimType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Native\StringType;

/**
 * Building text and reshaping it.
 *
 * @internal
 */
final class Text
{
    /** @param array<mixed> $parts cast to text; nulls are left out */
    public static function concat(array $parts): RowFunction
    {
        return RowFunction::typed(
            'concat',
            array_values($parts),
            [Parameter::printed],
            static fn(): Body => new Body(new StringType(), static fn(?string ...$texts): string => implode(
                '',
                $texts,
            )),
        );
    }

    /** @param array<mixed> $parts cast to text; nulls are left out, with their separator */
    public static function join(mixed $separator, array $parts): RowFunction
    {
        return RowFunction::typed(
            'concat_ws',
            [$separator, ...array_values($parts)],
            [Parameter::text, Parameter::printed],
            static fn(): Body => new Body(new StringType(), static fn(
                string $glue,
                ?string ...$texts,
            ): string => implode($glue, array_filter($texts, is_string(...)))),
        );
    }

    public static function append(mixed $value, mixed $suffix): RowFunction
    {
        return RowFunction::of(
            'append',
            [$value, $suffix],
            static fn(string $text, string $suffix): string => $text . $suffix,
        );
    }

    public static function prepend(mixed $value, mixed $prefix): RowFunction
    {
        return RowFunction::of(
            'prepend',
            [$value, $prefix],
            static fn(string $text, string $prefix): string => $prefix . $text,
        );
    }

    /** The result starts with the prefix exactly once. */
    public static function ensureStart(mixed $value, mixed $prefix): RowFunction
    {
        return RowFunction::of('ensureStart', [$value, $prefix], self::startOnce(...));
    }

    public static function ensureEnd(mixed $value, mixed $suffix): RowFunction
    {
        return RowFunction::of('ensureEnd', [$value, $suffix], static fn(
            string $text,
            string $suffix,
        ): string => strrev(self::startOnce(strrev($text), strrev($suffix))));
    }

    public static function repeat(mixed $value, mixed $times): RowFunction
    {
        return RowFunction::of(
            'repeat',
            [$value, $times],
            static function (string $text, int $times): string {
                Characters::checkSize(strlen($text) * $times);
                Characters::requireRoom(strlen($text) * max(0, $times));

                return str_repeat($text, max(0, $times));
            },
            canFail: true,
        );
    }

    public static function reverse(mixed $value): RowFunction
    {
        return RowFunction::of('reverse', [$value], static fn(string $text): string => implode(
            '',
            array_reverse(Characters::graphemes($text)),
        ));
    }

    /** As PHP's `mb_substr()`. */
    public static function substring(mixed $value, mixed $start, mixed $length): RowFunction
    {
        return RowFunction::of(
            'substring',
            [$value, $start, ...($length === null ? [] : [$length])],
            Characters::slice(...),
        );
    }

    public static function chunk(mixed $value, mixed $size): RowFunction
    {
        return RowFunction::of(
            'chunk',
            [$value, $size],
            static fn(string $text, int $size): array => (
                $size < 1
                    ? throw new EvaluationException("The size must be at least 1, but is {$size}.")
                    : array_map(implode(...), array_chunk(Characters::graphemes($text), $size))
            ),
            new ListType(new StringType()),
            canFail: true,
        );
    }

    /** The ellipsis counts toward the length, and is left out where it would not fit. */
    public static function truncate(mixed $value, mixed $length, mixed $ellipsis): RowFunction
    {
        return RowFunction::of('truncate', [$value, $length, $ellipsis], static function (
            string $text,
            int $length,
            string $ellipsis,
        ): string {
            $characters = Characters::graphemes($text);
            $room = max(0, $length) - count(Characters::graphemes($ellipsis));

            return match (true) {
                count($characters) <= $length => $text,
                $room < 0 || $ellipsis === '' => implode('', array_slice($characters, 0, max(0, $length))),
                default => rtrim(implode('', array_slice($characters, 0, $room))) . $ellipsis,
            };
        });
    }

    /** As PHP's `trim()`, ranges such as `a..z` included. Characters beyond ASCII go whole, never byte by byte. */
    public static function trim(mixed $value, TrimType $type, string $characters): RowFunction
    {
        $set = '[' . preg_quote($characters, '/') . ']+';
        $wide = Characters::isUtf8($characters) && !mb_check_encoding($characters, 'ASCII');
        [$bytes, $pattern] = match ($type) {
            TrimType::LEFT => [ltrim(...), "/^{$set}/u"],
            TrimType::RIGHT => [rtrim(...), "/{$set}$/Du"],
            TrimType::BOTH => [trim(...), "/^{$set}|{$set}$/Du"],
        };

        return RowFunction::of(
            'trim',
            [$value],
            static fn(string $text): string => (
                ($wide ? preg_replace($pattern, '', $text) : null) ?? $bytes($text, $characters)
            ),
            options: ['side' => strtolower($type->name), 'characters' => $characters],
            canFail: str_contains($characters, '..'),
        );
    }

    public static function collapseWhitespace(mixed $value): RowFunction
    {
        return RowFunction::of('collapseWhitespace', [$value], static fn(string $text): string => trim(
            (string) preg_replace('/[ \t\n\r\f]+/', ' ', $text),
            ' ',
        ));
    }

    /** As PHP's `str_pad()`, so the length is in bytes. */
    public static function pad(mixed $value, int $length, string $padding, int $type): RowFunction
    {
        Characters::checkSize($length);
        $side = [
            STR_PAD_LEFT => 'left',
            STR_PAD_RIGHT => 'right',
            STR_PAD_BOTH => 'both',
        ][$type] ?? throw new InvalidArgumentException(
            'strPad() needs STR_PAD_LEFT, STR_PAD_RIGHT or STR_PAD_BOTH as its type.',
        );

        return (
            $padding === ''
                ? throw new InvalidArgumentException('strPad() needs a pad string that is not empty.')
                : RowFunction::of(
                    'strPad',
                    [$value],
                    static function (string $text) use ($length, $padding, $type): string {
                        if ($length > Characters::LONG_BYTES) {
                            Characters::requireRoom($length);
                        }

                        return str_pad($text, $length, $padding, $type);
                    },
                    options: ['length' => $length, 'padding' => $padding, 'side' => $side],
                )
        );
    }

    /** @param array<mixed> $arguments those that are no plain scalars are cast to text */
    public static function format(mixed $format, array $arguments): RowFunction
    {
        return RowFunction::typed(
            'sprintf',
            [$format, ...array_values($arguments)],
            [Parameter::text, Parameter::value],
            static function (): Body {
                $template = new Template('');

                return new Body(
                    new StringType(),
                    static function (string $format, mixed ...$values) use (&$template): string {
                        $template = $template->format === $format ? $template : new Template($format);

                        return $template->fill(array_values($values));
                    },
                    canFail: true,
                );
            },
        );
    }

    /** Text no longer than the part to keep is masked whole. */
    public static function sanitize(mixed $value, mixed $placeholder, mixed $skip): RowFunction
    {
        return RowFunction::of('sanitize', [$value, $placeholder, $skip ?? 0], static function (
            string $text,
            string $mask,
            int $skip,
        ): string {
            $length = Characters::length($text);
            $kept = $skip < $length ? max(0, $skip) : 0;

            return Characters::slice($text, 0, $kept) . str_repeat($mask, max(0, $length - $kept));
        });
    }

    /** As PHP's `wordwrap()`, but the width is in characters. */
    public static function wordwrap(mixed $value, mixed $width, mixed $break, mixed $cut): RowFunction
    {
        return RowFunction::of(
            'wordwrap',
            [$value, $width, $break, $cut],
            static fn(string $text, int $width, string $break, bool $cut): string => $break === '' || $width < 1
                ? throw new EvaluationException('It needs a width of at least 1 and a break that is not empty.')
                : implode($break, array_map(
                    static fn(string $line): string => self::wrapLine($line, $width, $break, $cut),
                    explode($break, $text),
                )),
            canFail: true,
        );
    }

    private static function startOnce(string $text, string $prefix): string
    {
        $start = 0;

        while ($prefix !== '' && substr($text, $start, strlen($prefix)) === $prefix) {
            $start += strlen($prefix);
        }

        return $prefix . substr($text, $start);
    }

    /** Lets PHP wrap a stand-in of one byte per character, then copies the breaks over. */
    private static function wrapLine(string $line, int $width, string $break, bool $cut): string
    {
        $characters = Characters::graphemes($line);
        $shape = implode('', array_map(static fn(string $character): string => $character === ' '
            ? ' '
            : 'x', $characters));
        $pieces = [];
        $position = 0;

        foreach (explode("\n", wordwrap($shape, $width, "\n", $cut)) as $piece) {
            $pieces[] = implode('', array_slice($characters, $position, strlen($piece)));
            $position += strlen($piece);
            $position += ($characters[$position] ?? '') === ' ' ? 1 : 0;
        }

        return implode($break, $pieces);
    }
}
