<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\String;

use Closure;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use Flow\Types\Value\Preview;

/**
 * PCRE, with PHP's flags. Groups come as a list or, if a constant pattern names some, as a map by name and number.
 *
 * @internal
 */
final class Patterns
{
    /** @param 'regexMatch'|'regexMatchAll' $name */
    public static function matches(
        string $name,
        mixed $pattern,
        mixed $subject,
        mixed $flags,
        mixed $offset,
    ): RowFunction {
        return RowFunction::of(
            $name,
            [$pattern, $subject, $flags, $offset],
            static fn(string $pattern, string $text, int $_flags, int $offset): bool => (
                self::first($pattern, $text, 0, $offset) !== null
            ),
            canFail: true,
        );
    }

    /** The groups of the first match, or null. */
    public static function groups(string $name, mixed $pattern, mixed $subject, int $flags, mixed $offset): RowFunction
    {
        return self::capture(
            $name,
            [$pattern, $subject, $offset],
            $flags,
            static fn(bool $named): Body => new Body(
                Types::optional(self::byGroup(self::group($flags), $named)),
                static function (string $pattern, string $text, int $offset) use ($flags, $named): ?array {
                    $groups = self::first($pattern, $text, $flags, $offset);

                    return $groups === null || $named ? $groups : self::numbered($groups);
                },
                canFail: true,
            ),
        );
    }

    /**
     * Every match. Where there is none, `regexAll` gives null and `stringMatchAll` an empty list.
     *
     * @param 'regexAll'|'stringMatchAll' $name
     */
    public static function allGroups(
        string $name,
        mixed $pattern,
        mixed $subject,
        int $flags,
        mixed $offset,
    ): RowFunction {
        return self::capture($name, [$pattern, $subject, $offset], $flags, static function (bool $named) use (
            $name,
            $flags,
        ): Body {
            $bySet = ($flags & PREG_SET_ORDER) !== 0;
            $type = $bySet
                ? new ListType(self::byGroup(self::group($flags), $named))
                : self::byGroup(new ListType(self::group($flags)), $named);

            return new Body(
                $name === 'regexAll' ? Types::optional($type) : $type,
                static function (string $pattern, string $text, int $offset) use (
                    $name,
                    $flags,
                    $named,
                    $bySet,
                ): ?array {
                    $found = [];
                    $count = $offset > strlen($text) ? 0 : preg_match_all($pattern, $text, $found, $flags, $offset);

                    return match (true) {
                        $count === false => throw self::failure($text),
                        $count === 0 => $name === 'regexAll' ? null : [],
                        $named => $found,
                        $bySet => array_map(self::numbered(...), $found),
                        default => self::numbered($found),
                    };
                },
                canFail: true,
            );
        });
    }

    public static function replace(mixed $pattern, mixed $replacement, mixed $subject, mixed $limit): RowFunction
    {
        return RowFunction::of(
            'regexReplace',
            [$pattern, $replacement, $subject, $limit ?? -1],
            static fn(string $pattern, string $replacement, string $text, int $limit): string => (
                preg_replace($pattern, $replacement, $text, $limit) ?? throw self::failure($text)
            ),
            canFail: true,
        );
    }

    /**
     * @param list<mixed> $operands the pattern, the subject and the offset
     * @param Closure(bool): Body $define is told whether groups have names
     */
    private static function capture(string $name, array $operands, int $flags, Closure $define): RowFunction
    {
        return RowFunction::typed(
            $name,
            $operands,
            [Parameter::text, Parameter::text, Parameter::integer],
            static fn(ScalarFunction $pattern): Body => $define(
                $pattern instanceof Literal
                && preg_match('/(?<!\\\\)\(\?(?:P?<|\')\w/', (string) $pattern->physical) === 1,
            ),
            ['flags' => $flags],
        );
    }

    /** @return ?array<array-key, mixed> */
    private static function first(string $pattern, string $text, int $flags, int $offset): ?array
    {
        $groups = [];

        return match ($offset > strlen($text) ? 0 : preg_match($pattern, $text, $groups, $flags, $offset)) {
            false => throw self::failure($text),
            0 => null,
            default => $groups,
        };
    }

    /** With offsets, a group is its text under key 0 and its position under key 1. */
    private static function group(int $flags): Type
    {
        $text = ($flags & PREG_UNMATCHED_AS_NULL) === 0 ? new StringType() : Types::optional(new StringType());

        return ($flags & PREG_OFFSET_CAPTURE) === 0 ? $text : new StructureType([$text, new IntegerType()]);
    }

    private static function byGroup(Type $item, bool $named): Type
    {
        return $named ? new MapType(new StringType(), $item) : new ListType($item);
    }

    /**
     * @param array<array-key, mixed> $groups
     * @return list<mixed>
     */
    private static function numbered(array $groups): array
    {
        return array_values(array_filter($groups, is_int(...), ARRAY_FILTER_USE_KEY));
    }

    private static function failure(string $text): EvaluationException
    {
        return new EvaluationException(preg_last_error_msg() . ', in ' . Preview::of($text) . '.');
    }
}
