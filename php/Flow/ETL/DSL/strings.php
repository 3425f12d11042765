<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\Letters;
use Flow\ETL\Functions\String\Patterns;
use Flow\ETL\Functions\String\Search;
use Flow\ETL\Functions\String\Text;

function lower(ScalarFunction|string|null $value): RowFunction
{
    return Letters::lower($value);
}

function upper(ScalarFunction|string|null $value): RowFunction
{
    return Letters::upper($value);
}

function capitalize(ScalarFunction|string|null $value): RowFunction
{
    return Letters::capitalize($value);
}

/** The code points of text, or the items of a container. */
function size(mixed $value): RowFunction
{
    return Letters::size($value);
}

/** Nulls are left out. */
function concat(mixed ...$functions): RowFunction
{
    return Text::concat($functions);
}

function concat_ws(ScalarFunction|string $separator, mixed ...$functions): RowFunction
{
    return Text::join($separator, $functions);
}

/** Counts characters from 0, and from the end where a number is negative. */
function substring(
    ScalarFunction|string|null $value,
    ScalarFunction|int $start,
    ScalarFunction|int|null $length = null,
): RowFunction {
    return Text::substring($value, $start, $length);
}

function split(
    ScalarFunction|string|null $value,
    ScalarFunction|string $separator,
    ScalarFunction|int $limit = PHP_INT_MAX,
): RowFunction {
    return Search::split($value, $separator, $limit);
}

function sprintf(ScalarFunction|string $format, mixed ...$args): RowFunction
{
    return Text::format($format, $args);
}

function sanitize(
    ScalarFunction|string|null $value,
    ScalarFunction|string $placeholder = '*',
    ScalarFunction|int|null $skipCharacters = null,
): RowFunction {
    return Text::sanitize($value, $placeholder, $skipCharacters);
}

/** The groups of the first match, or null. */
function regex(
    ScalarFunction|string $pattern,
    ScalarFunction|string|null $subject,
    int $flags = 0,
    ScalarFunction|int $offset = 0,
): RowFunction {
    return Patterns::groups('regex', $pattern, $subject, $flags, $offset);
}

/** The groups of every match, or null. */
function regex_all(
    ScalarFunction|string $pattern,
    ScalarFunction|string|null $subject,
    int $flags = 0,
    ScalarFunction|int $offset = 0,
): RowFunction {
    return Patterns::allGroups('regexAll', $pattern, $subject, $flags, $offset);
}

function regex_match(
    ScalarFunction|string $pattern,
    ScalarFunction|string|null $subject,
    ScalarFunction|int $flags = 0,
    ScalarFunction|int $offset = 0,
): RowFunction {
    return Patterns::matches('regexMatch', $pattern, $subject, $flags, $offset);
}

function regex_match_all(
    ScalarFunction|string $pattern,
    ScalarFunction|string|null $subject,
    ScalarFunction|int $flags = 0,
    ScalarFunction|int $offset = 0,
): RowFunction {
    return Patterns::matches('regexMatchAll', $pattern, $subject, $flags, $offset);
}

function regex_replace(
    ScalarFunction|string $pattern,
    ScalarFunction|string $replacement,
    ScalarFunction|string|null $subject,
    ScalarFunction|int|null $limit = null,
): RowFunction {
    return Patterns::replace($pattern, $replacement, $subject, $limit);
}
