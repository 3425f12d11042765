<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use DateTimeZone;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Time\DateParsing;
use Flow\ETL\Functions\Time\Dates;

function now(ScalarFunction|DateTimeZone|string $time_zone = new DateTimeZone('UTC')): RowFunction
{
    return Dates::now($time_zone);
}

/** Text that does not match gives null. */
function to_date(
    mixed $ref,
    ScalarFunction|string $format = 'Y-m-d',
    ScalarFunction|DateTimeZone|string $timeZone = new DateTimeZone('UTC'),
): RowFunction {
    return DateParsing::toDate($ref, $format, $timeZone);
}

/** Text that does not match gives null. What the format leaves out comes from the clock, unless it starts with `!`. */
function to_date_time(
    mixed $ref,
    ScalarFunction|string $format = 'Y-m-d H:i:s',
    ScalarFunction|DateTimeZone|string $timeZone = new DateTimeZone('UTC'),
): RowFunction {
    return DateParsing::toDateTime($ref, $format, $timeZone);
}

function date_time_format(ScalarFunction $ref, string $format): RowFunction
{
    return Dates::format($ref, $format);
}

function to_timezone(mixed $value, DateTimeZone|string $timeZone): RowFunction
{
    return Dates::toTimezone($value, $timeZone);
}

/** One of year, quarter, month, week, day, day_of_week, day_of_year, hour, minute and second, as an integer. */
function date_part(mixed $value, string $part): RowFunction
{
    return Dates::part($value, $part);
}

/** The start of the year, quarter, month, week, day, hour, minute or second. */
function date_trunc(mixed $value, string $unit): RowFunction
{
    return Dates::truncate($value, $unit);
}
