<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\String;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Arrays\Containers;
use Flow\ETL\Functions\Arrays\Items;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\StringType;

/**
 * Finding text in text, and cutting there.
 *
 * @internal
 */
final class Search
{
    /** Whether text has this part, or a container has this very item. */
    public static function contains(mixed $haystack, mixed $needle): RowFunction
    {
        return RowFunction::typed('contains', [$haystack, $needle], [Parameter::value], static fn(
            ScalarFunction $whole,
            ScalarFunction $part,
        ): Body => (
            Containers::isContainer(Expressions::type($whole))
                ? Body::ofValues(
                    new BooleanType(),
                    static fn(mixed $container, mixed $sought): bool => (
                        array_filter(Containers::items($container), static fn(mixed $item): bool => Items::same(
                            $item,
                            $sought,
                        )) !== []
                    ),
                )
                : new Body(new BooleanType(), str_contains(...), operands: [
                    Parameter::text->accept('contains()', $whole),
                    Parameter::text->accept('contains()', $part),
                ])
        ));
    }

    public static function endsWith(mixed $haystack, mixed $needle): RowFunction
    {
        return RowFunction::of('endsWith', [$haystack, $needle], str_ends_with(...));
    }

    /** An empty needle matches nothing. */
    public static function containsAny(mixed $haystack, mixed $needles): RowFunction
    {
        return RowFunction::of(
            'stringContainsAny',
            [$haystack, $needles],
            /** @param list<string>|string $needles */
            static fn(string $text, array|string $needles): bool => (
                array_filter(
                    (array) $needles,
                    static fn(string $needle): bool => $needle !== '' && str_contains($text, $needle),
                ) !== []
            ),
        );
    }

    public static function equalsTo(mixed $value, mixed $other): RowFunction
    {
        return RowFunction::of(
            'stringEqualsTo',
            [$value, $other],
            static fn(string $left, string $right): bool => $left === $right,
        );
    }

    /**
     * Counts characters from 0. Null if the needle is empty or not found.
     *
     * @param 'indexOf'|'indexOfLast' $name
     */
    public static function indexOf(
        string $name,
        mixed $haystack,
        mixed $needle,
        mixed $ignoreCase,
        mixed $offset,
    ): RowFunction {
        $find = static function (string $text, string $needle, bool $ignoreCase, int $offset) use ($name): ?int {
            $encoding = Characters::isUtf8($needle) ? Characters::encoding($text) : '8bit';
            $length = mb_strlen($text, $encoding);

            if ($needle === '' || $offset > $length) {
                return null;
            }

            if ($ignoreCase) {
                $text = self::foldKeepingLength($text, $encoding);
                $needle = self::foldKeepingLength($needle, $encoding);
            }

            $offset = max($offset, -$length);
            $position = $name === 'indexOf'
                ? mb_strpos($text, $needle, $offset, $encoding)
                : mb_strrpos($text, $needle, $offset, $encoding);

            return $position === false ? null : $position;
        };

        return RowFunction::of($name, [$haystack, $needle, $ignoreCase, $offset], $find);
    }

    /**
     * The whole text if the needle is empty or not found.
     *
     * @param 'stringAfter'|'stringAfterLast'|'stringBefore'|'stringBeforeLast' $name
     */
    public static function side(string $name, mixed $haystack, mixed $needle, mixed $includeNeedle): RowFunction
    {
        $last = str_ends_with($name, 'Last');
        $after = str_starts_with($name, 'stringAfter');
        $cut = static function (string $text, string $needle, bool $include) use ($last, $after): string {
            $position = $last ? strrpos($text, $needle) : strpos($text, $needle);

            return match (true) {
                $position === false || $needle === '' => $text,
                $after => substr($text, $position + ($include ? 0 : strlen($needle))),
                default => substr($text, 0, $position + ($include ? strlen($needle) : 0)),
            };
        };

        return RowFunction::of($name, [$haystack, $needle, $includeNeedle], $cut);
    }

    /** As PHP's `explode()`. */
    public static function split(mixed $value, mixed $separator, mixed $limit): RowFunction
    {
        return RowFunction::of(
            'split',
            [$value, $separator, $limit],
            static fn(string $text, string $separator, int $limit): array => $separator === ''
                ? throw new EvaluationException('The separator is empty. Use chunk(1) to get single characters.')
                : explode($separator, $text, $limit),
            new ListType(new StringType()),
            canFail: true,
        );
    }

    /** As PHP's `str_replace()`. */
    public static function replace(mixed $value, mixed $search, mixed $replace): RowFunction
    {
        return RowFunction::of(
            'strReplace',
            [$value, $search, $replace],
            /**
             * @param list<string>|string $search
             * @param list<string>|string $replace
             */
            static fn(string $text, array|string $search, array|string $replace): string => is_string($search)
                && is_array($replace)
                    ? throw new EvaluationException('A list of replacements needs a list of texts to search for.')
                    : str_replace($search, $replace, $text),
            canFail: !is_string($replace) && !is_array($search),
        );
    }

    private static function foldKeepingLength(string $text, string $encoding): string
    {
        return $encoding === 'UTF-8' ? mb_convert_case($text, MB_CASE_FOLD_SIMPLE, $encoding) : strtolower($text);
    }
}
