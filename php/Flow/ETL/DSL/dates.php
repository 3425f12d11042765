<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use DateTimeZone;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Time\DateParsing;
use Flow\ETL\Functions\Time\Dates;

/** The clock's time at each row, in that zone. */
function now(ScalarFunction|DateTimeZone|string $time_zone = new DateTimeZone('UTC')): BuiltinFunction
{
    return Dates::now($time_zone);
}

/** Parses text with a format of `createFromFormat()`, giving null if it does not match; an integer is Unix seconds. */
function to_date(
    mixed $ref,
    ScalarFunction|string $format = 'Y-m-d',
    ScalarFunction|DateTimeZone|string $timeZone = new DateTimeZone('UTC'),
): BuiltinFunction {
    return DateParsing::toDate($ref, $format, $timeZone);
}

/** Parses text as `to_date()` does; what the format leaves out comes from the clock, unless it starts with `!`. */
function to_date_time(
    mixed $ref,
    ScalarFunction|string $format = 'Y-m-d H:i:s',
    ScalarFunction|DateTimeZone|string $timeZone = new DateTimeZone('UTC'),
): BuiltinFunction {
    return DateParsing::toDateTime($ref, $format, $timeZone);
}

/** A date or a datetime as text, with the letters of PHP's `date()`. */
function date_time_format(ScalarFunction $ref, string $format): BuiltinFunction
{
    return Dates::format($ref, $format);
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
