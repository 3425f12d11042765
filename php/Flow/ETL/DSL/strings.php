<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\Letters;
use Flow\ETL\Functions\String\Patterns;
use Flow\ETL\Functions\String\Search;
use Flow\ETL\Functions\String\Text;

/** Text in lower case, beyond ASCII too. */
function lower(ScalarFunction|string|null $value): BuiltinFunction
{
    return Letters::lower($value);
}

/** Text in upper case, beyond ASCII too. */
function upper(ScalarFunction|string|null $value): BuiltinFunction
{
    return Letters::upper($value);
}

/** Text in which each word starts in upper case and goes on in lower. */
function capitalize(ScalarFunction|string|null $value): BuiltinFunction
{
    return Letters::capitalize($value);
}

/** Counts the code points of text, or the items of a container. */
function size(mixed $value): BuiltinFunction
{
    return Letters::size($value);
}

/** Joins values of any type as text, leaving out nulls. */
function concat(mixed ...$functions): BuiltinFunction
{
    return Text::concat($functions);
}

/** Joins values of any type as text, with a separator between those that are not null. */
function concat_ws(ScalarFunction|string $separator, mixed ...$functions): BuiltinFunction
{
    return Text::join($separator, $functions);
}

/** Part of a text, counting characters from 0, and from the end where a number is negative. */
function substring(
    ScalarFunction|string|null $value,
    ScalarFunction|int $start,
    ScalarFunction|int|null $length = null,
): BuiltinFunction {
    return Text::substring($value, $start, $length);
}

/** The list of parts between separators, as PHP's `explode()` gives it. */
function split(
    ScalarFunction|string|null $value,
    ScalarFunction|string $separator,
    ScalarFunction|int $limit = PHP_INT_MAX,
): BuiltinFunction {
    return Search::split($value, $separator, $limit);
}

/** Formats values as PHP's `sprintf()` does; a null among them gives null. */
function sprintf(ScalarFunction|string $format, mixed ...$args): BuiltinFunction
{
    return Text::format($format, $args);
}

/** Masks each character after the first `$skipCharacters`, or all of a text that has no more than those. */
function sanitize(
    ScalarFunction|string|null $value,
    ScalarFunction|string $placeholder = '*',
    ScalarFunction|int|null $skipCharacters = null,
): BuiltinFunction {
    return Text::sanitize($value, $placeholder, $skipCharacters);
}

/** The groups of the first match, or null. */
function regex(
    ScalarFunction|string $pattern,
    ScalarFunction|string|null $subject,
    int $flags = 0,
    ScalarFunction|int $offset = 0,
): BuiltinFunction {
    return Patterns::groups('regex', $pattern, $subject, $flags, $offset);
}

/** The groups of every match, or null. */
function regex_all(
    ScalarFunction|string $pattern,
    ScalarFunction|string|null $subject,
    int $flags = 0,
    ScalarFunction|int $offset = 0,
): BuiltinFunction {
    return Patterns::allGroups('regexAll', $pattern, $subject, $flags, $offset);
}

/** Whether a PCRE pattern matches. */
function regex_match(
    ScalarFunction|string $pattern,
    ScalarFunction|string|null $subject,
    ScalarFunction|int $flags = 0,
    ScalarFunction|int $offset = 0,
): BuiltinFunction {
    return Patterns::matches('regexMatch', $pattern, $subject, $flags, $offset);
}

/** Whether a PCRE pattern matches at least once, as `regex_match()`. */
function regex_match_all(
    ScalarFunction|string $pattern,
    ScalarFunction|string|null $subject,
    ScalarFunction|int $flags = 0,
    ScalarFunction|int $offset = 0,
): BuiltinFunction {
    return Patterns::matches('regexMatchAll', $pattern, $subject, $flags, $offset);
}

/** Replaces the matches of a PCRE pattern, as `preg_replace()` does. */
function regex_replace(
    ScalarFunction|string $pattern,
    ScalarFunction|string $replacement,
    ScalarFunction|string|null $subject,
    ScalarFunction|int|null $limit = null,
): BuiltinFunction {
    return Patterns::replace($pattern, $replacement, $subject, $limit);
}
