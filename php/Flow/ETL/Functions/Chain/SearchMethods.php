<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\Search;
use Flow\ETL\Functions\String\StartsWith;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait SearchMethods
{
    public function startsWith(ScalarFunction|string|null $needle): StartsWith
    {
        return new StartsWith($this, Expressions::of($needle));
    }

    public function endsWith(ScalarFunction|string|null $needle): RowFunction
    {
        return Search::endsWith($this, $needle);
    }

    public function contains(mixed $needle): RowFunction
    {
        return Search::contains($this, $needle);
    }

    /** @param ScalarFunction|array<array-key, mixed> $needles */
    public function stringContainsAny(ScalarFunction|array $needles): RowFunction
    {
        return Search::containsAny($this, $needles);
    }

    public function stringEqualsTo(ScalarFunction|string|null $string): RowFunction
    {
        return Search::equalsTo($this, $string);
    }

    public function indexOf(
        ScalarFunction|string|null $needle,
        ScalarFunction|bool $ignoreCase = false,
        ScalarFunction|int $offset = 0,
    ): RowFunction {
        return Search::indexOf('indexOf', $this, $needle, $ignoreCase, $offset);
    }

    public function indexOfLast(
        ScalarFunction|string|null $needle,
        ScalarFunction|bool $ignoreCase = false,
        ScalarFunction|int $offset = 0,
    ): RowFunction {
        return Search::indexOf('indexOfLast', $this, $needle, $ignoreCase, $offset);
    }

    public function stringAfter(
        ScalarFunction|string|null $needle,
        ScalarFunction|bool $includeNeedle = false,
    ): RowFunction {
        return Search::side('stringAfter', $this, $needle, $includeNeedle);
    }

    public function stringAfterLast(
        ScalarFunction|string|null $needle,
        ScalarFunction|bool $includeNeedle = false,
    ): RowFunction {
        return Search::side('stringAfterLast', $this, $needle, $includeNeedle);
    }

    public function stringBefore(
        ScalarFunction|string|null $needle,
        ScalarFunction|bool $includeNeedle = false,
    ): RowFunction {
        return Search::side('stringBefore', $this, $needle, $includeNeedle);
    }

    public function stringBeforeLast(
        ScalarFunction|string|null $needle,
        ScalarFunction|bool $includeNeedle = false,
    ): RowFunction {
        return Search::side('stringBeforeLast', $this, $needle, $includeNeedle);
    }

    public function split(ScalarFunction|string $separator, ScalarFunction|int $limit = PHP_INT_MAX): RowFunction
    {
        return Search::split($this, $separator, $limit);
    }

    /**
     * @param ScalarFunction|string|array<array-key, mixed> $search
     * @param ScalarFunction|string|array<array-key, mixed> $replace
     */
    public function strReplace(ScalarFunction|string|array $search, ScalarFunction|string|array $replace): RowFunction
    {
        return Search::replace($this, $search, $replace);
    }
}
