<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\Patterns;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait PatternMethods
{
    /** The groups of the first match, or null. */
    public function regex(
        ScalarFunction|string $pattern,
        int $flags = 0,
        ScalarFunction|int $offset = 0,
    ): BuiltinFunction {
        return Patterns::groups('regex', $pattern, $this, $flags, $offset);
    }

    /** The groups of every match, or null. */
    public function regexAll(
        ScalarFunction|string $pattern,
        int $flags = 0,
        ScalarFunction|int $offset = 0,
    ): BuiltinFunction {
        return Patterns::allGroups('regexAll', $pattern, $this, $flags, $offset);
    }

    /** Whether a PCRE pattern matches. */
    public function regexMatch(
        ScalarFunction|string $pattern,
        ScalarFunction|int $flags = 0,
        ScalarFunction|int $offset = 0,
    ): BuiltinFunction {
        return Patterns::matches('regexMatch', $pattern, $this, $flags, $offset);
    }

    /** Whether a PCRE pattern matches at least once, as `regexMatch()`. */
    public function regexMatchAll(
        ScalarFunction|string $pattern,
        ScalarFunction|int $flags = 0,
        ScalarFunction|int $offset = 0,
    ): BuiltinFunction {
        return Patterns::matches('regexMatchAll', $pattern, $this, $flags, $offset);
    }

    /** Replaces the matches of a PCRE pattern, as `preg_replace()` does. */
    public function regexReplace(
        ScalarFunction|string $pattern,
        ScalarFunction|string $replacement,
        ScalarFunction|int|null $limit = null,
    ): BuiltinFunction {
        return Patterns::replace($pattern, $replacement, $this, $limit);
    }

    /** As `regex()`, with null for a group that took no part. */
    public function stringMatch(ScalarFunction|string $pattern): BuiltinFunction
    {
        return Patterns::groups('stringMatch', $pattern, $this, PREG_UNMATCHED_AS_NULL, 0);
    }

    /** A list with the groups of each match, which is empty if there is none. */
    public function stringMatchAll(ScalarFunction|string $pattern): BuiltinFunction
    {
        return Patterns::allGroups('stringMatchAll', $pattern, $this, PREG_SET_ORDER | PREG_UNMATCHED_AS_NULL, 0);
    }
}
