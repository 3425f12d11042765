<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\Patterns;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait PatternMethods
{
    /** The groups of the first match, or null. */
    public function regex(ScalarFunction|string $pattern, int $flags = 0, ScalarFunction|int $offset = 0): RowFunction
    {
        return Patterns::groups('regex', $pattern, $this, $flags, $offset);
    }

    /** The groups of every match, or null. */
    public function regexAll(
        ScalarFunction|string $pattern,
        int $flags = 0,
        ScalarFunction|int $offset = 0,
    ): RowFunction {
        return Patterns::allGroups('regexAll', $pattern, $this, $flags, $offset);
    }

    public function regexMatch(
        ScalarFunction|string $pattern,
        ScalarFunction|int $flags = 0,
        ScalarFunction|int $offset = 0,
    ): RowFunction {
        return Patterns::matches('regexMatch', $pattern, $this, $flags, $offset);
    }

    public function regexMatchAll(
        ScalarFunction|string $pattern,
        ScalarFunction|int $flags = 0,
        ScalarFunction|int $offset = 0,
    ): RowFunction {
        return Patterns::matches('regexMatchAll', $pattern, $this, $flags, $offset);
    }

    public function regexReplace(
        ScalarFunction|string $pattern,
        ScalarFunction|string $replacement,
        ScalarFunction|int|null $limit = null,
    ): RowFunction {
        return Patterns::replace($pattern, $replacement, $this, $limit);
    }

    /** As `regex()`, with null for a group that took no part. */
    public function stringMatch(ScalarFunction|string $pattern): RowFunction
    {
        return Patterns::groups('stringMatch', $pattern, $this, PREG_UNMATCHED_AS_NULL, 0);
    }

    /** One entry for each match. */
    public function stringMatchAll(ScalarFunction|string $pattern): RowFunction
    {
        return Patterns::allGroups('stringMatchAll', $pattern, $this, PREG_SET_ORDER | PREG_UNMATCHED_AS_NULL, 0);
    }
}
