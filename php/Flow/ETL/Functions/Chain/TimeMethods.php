<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use DateTimeZone;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Time\DateArithmetic;
use Flow\ETL\Functions\Time\DateParsing;
use Flow\ETL\Functions\Time\Dates;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait TimeMethods
{
    /** The day, in the zone if one is given. With no format, text is ISO 8601 and a number is Unix seconds. */
    public function toDate(
        ScalarFunction|string|null $format = null,
        ScalarFunction|DateTimeZone|string|null $timeZone = null,
    ): BuiltinFunction {
        return DateParsing::toDate($this, $format, $timeZone);
    }

    /** Reads as `toDate()` does. A time with no offset is in the zone, or else in UTC. */
    public function toDateTime(
        ScalarFunction|string|null $format = null,
        ScalarFunction|DateTimeZone|string|null $timeZone = null,
    ): BuiltinFunction {
        return DateParsing::toDateTime($this, $format, $timeZone);
    }

    /** The same as `dateTimeFormat()`, with only the day by default. */
    public function dateFormat(string $format = 'Y-m-d'): BuiltinFunction
    {
        return Dates::format($this, $format);
    }

    /** A date or a datetime as text, with the letters of PHP's `date()`. */
    public function dateTimeFormat(string $format = 'Y-m-d H:i:s'): BuiltinFunction
    {
        return Dates::format($this, $format);
    }

    /** Shifts by one of PHP's modifiers, such as `+1 day`. Hours are elapsed time, and a date becomes a datetime. */
    public function modifyDateTime(ScalarFunction|string $modifier): BuiltinFunction
    {
        return Dates::modify($this, $modifier);
    }

    /** The same as `date_add()`. */
    public function dateAdd(ScalarFunction|int $amount, string $unit): BuiltinFunction
    {
        return DateArithmetic::add($this, $amount, $unit);
    }

    /** `date_diff()` from this to the end. */
    public function dateDiff(mixed $end, string $unit): BuiltinFunction
    {
        return DateArithmetic::difference($this, $end, $unit);
    }

    /** The start of the year, quarter, month, week, day, hour, minute or second. */
    public function dateTrunc(string $unit): BuiltinFunction
    {
        return Dates::truncate($this, $unit);
    }

    /** The calendar year, in the column's zone. */
    public function year(): BuiltinFunction
    {
        return Dates::part($this, 'year');
    }

    /** The quarter, from 1 to 4. */
    public function quarter(): BuiltinFunction
    {
        return Dates::part($this, 'quarter');
    }

    /** The month, from 1 to 12. */
    public function month(): BuiltinFunction
    {
        return Dates::part($this, 'month');
    }

    /** The ISO 8601 week, from 1 to 53. */
    public function week(): BuiltinFunction
    {
        return Dates::part($this, 'week');
    }

    /** The day of the month, from 1. */
    public function day(): BuiltinFunction
    {
        return Dates::part($this, 'day');
    }

    /** The day of the week: Monday is 1 and Sunday is 7. */
    public function dayOfWeek(): BuiltinFunction
    {
        return Dates::part($this, 'day_of_week');
    }

    /** The day of the year, from 1 to 366. */
    public function dayOfYear(): BuiltinFunction
    {
        return Dates::part($this, 'day_of_year');
    }

    /** The hour in the column's zone, from 0 to 23. */
    public function hour(): BuiltinFunction
    {
        return Dates::part($this, 'hour');
    }

    /** The minute, from 0 to 59. */
    public function minute(): BuiltinFunction
    {
        return Dates::part($this, 'minute');
    }

    /** The whole second, from 0 to 59. */
    public function second(): BuiltinFunction
    {
        return Dates::part($this, 'second');
    }
}
