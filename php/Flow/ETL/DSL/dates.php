<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use DateTimeZone;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Time\DateArithmetic;
use Flow\ETL\Functions\Time\DateParsing;
use Flow\ETL\Functions\Time\Dates;

/** The clock's time while the row is processed, in that zone. Rows of one batch may share it. */
function now(ScalarFunction|DateTimeZone|string $time_zone = new DateTimeZone('UTC')): BuiltinFunction
{
    return Dates::now($time_zone);
}

/** The day, in the zone if one is given. With no format, text is ISO 8601 and a number is Unix seconds. */
function to_date(
    mixed $ref,
    ScalarFunction|string|null $format = null,
    ScalarFunction|DateTimeZone|string|null $timeZone = null,
): BuiltinFunction {
    return DateParsing::toDate($ref, $format, $timeZone);
}

/** Reads as `to_date()` does. A time with no offset is in the zone, or else in UTC. */
function to_date_time(
    mixed $ref,
    ScalarFunction|string|null $format = null,
    ScalarFunction|DateTimeZone|string|null $timeZone = null,
): BuiltinFunction {
    return DateParsing::toDateTime($ref, $format, $timeZone);
}

/**
 * A date or a datetime as text, with the letters of PHP's `date()`.
 *
 * @param ScalarFunction $ref
 */
function date_time_format(mixed $ref, string $format): BuiltinFunction
{
    return Dates::format(Expressions::required($ref), $format);
}

/** The same instant in another zone. */
function to_timezone(mixed $value, DateTimeZone|string $timeZone): BuiltinFunction
{
    return Dates::toTimezone($value, $timeZone);
}

/** One of year, quarter, month, week, day, day_of_week, day_of_year, hour, minute and second, as an integer. */
function date_part(mixed $value, string $part): BuiltinFunction
{
    return Dates::part($value, $part);
}

/** The start of the year, quarter, month, week, day, hour, minute or second. */
function date_trunc(mixed $value, string $unit): BuiltinFunction
{
    return Dates::truncate($value, $unit);
}

/** Adds a number of years, quarters, months, weeks, days, hours and so on. A month stops at the end of a shorter one. */
function date_add(mixed $value, ScalarFunction|int $amount, string $unit): BuiltinFunction
{
    return DateArithmetic::add($value, $amount, $unit);
}

/** How many starts of the unit are passed from one to the other, so 31 January to 1 February is a month. */
function date_diff(mixed $start, mixed $end, string $unit): BuiltinFunction
{
    return DateArithmetic::difference($start, $end, $unit);
}
