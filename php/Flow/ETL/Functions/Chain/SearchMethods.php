<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\Search;
use Flow\ETL\Functions\String\StartsWith;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait SearchMethods
{
    /** Whether a text starts with these bytes. */
    public function startsWith(ScalarFunction|string|null $needle): BuiltinFunction
    {
        return new StartsWith($this, Expressions::of($needle));
    }

    /** Whether a text ends with these bytes. */
    public function endsWith(ScalarFunction|string|null $needle): BuiltinFunction
    {
        return Search::endsWith($this, $needle);
    }

    /** Whether a text has this part, or a container this very item. */
    public function contains(mixed $needle): BuiltinFunction
    {
        return Search::contains($this, $needle);
    }

    /**
     * Whether a text has any of these parts; an empty one matches nothing.
     *
     * @param ScalarFunction|array<array-key, mixed> $needles
     */
    public function stringContainsAny(ScalarFunction|array $needles): BuiltinFunction
    {
        return Search::containsAny($this, $needles);
    }

    /** Whether two texts have the same bytes. */
    public function stringEqualsTo(ScalarFunction|string|null $string): BuiltinFunction
    {
        return Search::equalsTo($this, $string);
    }

    /** Where the needle first stands, in characters from 0; null if it is empty or not found. */
    public function indexOf(
        ScalarFunction|string|null $needle,
        ScalarFunction|bool $ignoreCase = false,
        ScalarFunction|int $offset = 0,
    ): BuiltinFunction {
        return Search::indexOf('indexOf', $this, $needle, $ignoreCase, $offset);
    }

    /** Where the needle last stands, in characters from 0; null if it is empty or not found. */
    public function indexOfLast(
        ScalarFunction|string|null $needle,
        ScalarFunction|bool $ignoreCase = false,
        ScalarFunction|int $offset = 0,
    ): BuiltinFunction {
        return Search::indexOf('indexOfLast', $this, $needle, $ignoreCase, $offset);
    }

    /** The text after the first needle, or all of it if there is none. */
    public function stringAfter(
        ScalarFunction|string|null $needle,
        ScalarFunction|bool $includeNeedle = false,
    ): BuiltinFunction {
        return Search::side('stringAfter', $this, $needle, $includeNeedle);
    }

    /** The text after the last needle, or all of it if there is none. */
    public function stringAfterLast(
        ScalarFunction|string|null $needle,
        ScalarFunction|bool $includeNeedle = false,
    ): BuiltinFunction {
        return Search::side('stringAfterLast', $this, $needle, $includeNeedle);
    }

    /** The text before the first needle, or all of it if there is none. */
    public function stringBefore(
        ScalarFunction|string|null $needle,
        ScalarFunction|bool $includeNeedle = false,
    ): BuiltinFunction {
        return Search::side('stringBefore', $this, $needle, $includeNeedle);
    }

    /** The text before the last needle, or all of it if there is none. */
    public function stringBeforeLast(
        ScalarFunction|string|null $needle,
        ScalarFunction|bool $includeNeedle = false,
    ): BuiltinFunction {
        return Search::side('stringBeforeLast', $this, $needle, $includeNeedle);
    }

    /** The list of parts between separators, as PHP's `explode()` gives it. */
    public function split(ScalarFunction|string $separator, ScalarFunction|int $limit = PHP_INT_MAX): BuiltinFunction
    {
        return Search::split($this, $separator, $limit);
    }

    /**
     * Replaces a text, or each of a list, as PHP's `str_replace()` does.
     *
     * @param ScalarFunction|string|array<array-key, mixed> $search
     * @param ScalarFunction|string|array<array-key, mixed> $replace
     */
    public function strReplace(
        ScalarFunction|string|array $search,
        ScalarFunction|string|array $replace,
    ): BuiltinFunction {
        return Search::replace($this, $search, $replace);
    }
}
