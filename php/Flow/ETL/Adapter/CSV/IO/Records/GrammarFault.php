<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\IO\Table\Fault;

/** @internal The wording for text that does not split into the table's cells. */
final class GrammarFault
{
    public static function cellCount(int $found, int $expected, Dialect $dialect, bool $isAtLeast): Fault
    {
        return new Fault(
            sprintf(
                'expected %d %s separated by %s, but found %s',
                $expected,
                $expected === 1 ? 'cell' : 'cells',
                Fault::show($dialect->separator),
                $isAtLeast ? "{$found} or more" : $found,
            ),
            (
                $expected === 1 && $found === 2 && $dialect->separator === ','
                    ? "If the file has decimal commas, withSeparator(';') keeps each line whole. "
                    : ''
            )
            . (
                $found < $expected
                    ? 'Allow short records with withMissingColumnsAsNull()'
                    : 'Quote cells that hold the separator'
            )
            . ', name another separator with withSeparator(), skip lines above the header with withSkipRows() '
            . 'or under the table with withSkipFooter(), '
            . Fault::SET_ASIDE,
        );
    }

    public static function unnamedColumn(int $position): Fault
    {
        $name = sprintf('e%02d', $position);

        return new Fault(
            'there is a value after the last named column, where the first rows have none',
            "Quote cells that hold the separator, declare the next column as \"{$name}\" in withSchema(), "
            . Fault::SET_ASIDE,
        );
    }

    public static function textAfterQuote(int $position, ?string $column): Fault
    {
        return new Fault(
            sprintf(
                '%s has text after its closing quote',
                $column === null ? 'cell ' . ($position + 1) : 'column ' . Fault::show($column),
            ),
            "Double the quotes inside a quoted cell, use withEscape('\\\\') if the file escapes them with a backslash, "
            . Fault::SET_ASIDE,
        );
    }

    public static function malformedHeader(int $position): Fault
    {
        return new Fault(
            sprintf('name %d of the header has text after its closing quote', $position + 1),
            'Describe the file with withSeparator(), withEnclosure() or withEscape(), '
            . 'or skip lines above the header with withSkipRows().',
        );
    }

    public static function longFooter(): Fault
    {
        return new Fault(
            'the last lines of the file are too long to be skipped as a footer',
            'Leave withSkipFooter() out, and drop those rows with filter() or withCorruptedRecords().',
        );
    }

    public static function unclosedQuote(): Fault
    {
        return new Fault(
            'a quote opens in this record and is never closed',
            'Check that the file is complete, or describe its quoting with withEnclosure() or withEscape().',
        );
    }

    /** @param int $reached less than the limit if memory ran short first */
    public static function tooLong(int $reached, int $limit): Fault
    {
        $stated = 'the limit of ' . (($limit % (1 << 20)) === 0 ? ($limit >> 20) . ' MiB' : "{$limit} bytes");

        return new Fault(
            $reached < $limit
                ? 'the record is longer than the ' . ($reached >> 20) . " MiB that PHP's memory_limit leaves room for"
                : "the record is longer than {$stated}",
            'Look for a quote that is never closed, name another quote with withEnclosure(), or raise '
            . ($reached < $limit ? "memory_limit, and past {$stated} also " : 'the limit with ')
            . 'withMaxRecordBytes().',
        );
    }

    public static function tooWide(int $limit): Fault
    {
        return new Fault(
            "the table has more columns than the limit of {$limit}",
            'Check that the file has line breaks, name another separator with withSeparator(), '
            . 'or raise the limit with withMaxColumns().',
        );
    }
}
