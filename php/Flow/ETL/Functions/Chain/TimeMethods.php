<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use DateTimeInterface;
use DateTimeZone;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Time\DateParsing;
use Flow\ETL\Functions\Time\Dates;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait TimeMethods
{
    /** Text that does not match gives null. */
    public function toDate(
        ScalarFunction|string $format = DateTimeInterface::RFC3339,
        ScalarFunction|DateTimeZone|string $timeZone = new DateTimeZone('UTC'),
    ): RowFunction {
        return DateParsing::toDate($this, $format, $timeZone);
    }

    /** Text that does not match gives null. What the format leaves out comes from the clock, unless it starts with `!`. */
    public function toDateTime(
        ScalarFunction|string $format = 'Y-m-d H:i:s',
        ScalarFunction|DateTimeZone|string $timeZone = new DateTimeZone('UTC'),
    ): RowFunction {
        return DateParsing::toDateTime($this, $format, $timeZone);
    }

    public function dateFormat(string $format = 'Y-m-d'): RowFunction
    {
        return Dates::format($this, $format);
    }

    public function dateTimeFormat(string $format = 'Y-m-d H:i:s'): RowFunction
    {
        return Dates::format($this, $format);
    }

    public function modifyDateTime(ScalarFunction|string $modifier): RowFunction
    {
        return Dates::modify($this, $modifier);
    }

    /** The start of the year, quarter, month, week, day, hour, minute or second. */
    public function dateTrunc(string $unit): RowFunction
    {
        return Dates::truncate($this, $unit);
    }

    public function year(): RowFunction
    {
        return Dates::part($this, 'year');
    }

    public function quarter(): RowFunction
    {
        return Dates::part($this, 'quarter');
    }

    public function month(): RowFunction
    {
        return Dates::part($this, 'month');
    }

    /** The ISO 8601 week, from 1 to 53. */
    public function week(): RowFunction
    {
        return Dates::part($this, 'week');
    }

    public function day(): RowFunction
    {
        return Dates::part($this, 'day');
    }

    /** Monday is 1 and Sunday is 7. */
    public function dayOfWeek(): RowFunction
    {
        return Dates::part($this, 'day_of_week');
    }

    public function dayOfYear(): RowFunction
    {
        return Dates::part($this, 'day_of_year');
    }

    public function hour(): RowFunction
    {
        return Dates::part($this, 'hour');
    }

    public function minute(): RowFunction
    {
        return Dates::part($this, 'minute');
    }

    public function second(): RowFunction
    {
        return Dates::part($this, 'second');
    }
}
