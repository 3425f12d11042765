<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\IO\Text\Input;

/** @internal What is wrong with a record, and what the user can do about it. */
final readonly class Fault
{
    public const SET_ASIDE = 'or set such records aside with withCorruptedRecords().';
    private const SHOWN_BYTES = 80;

    public function __construct(
        public string $reason,
        public string $waysOut,
    ) {}

    public static function cellCount(int $found, int $expected, Dialect $dialect, bool $isAtLeast): self
    {
        return new self(
            sprintf(
                'expected %d %s separated by %s, but found %s',
                $expected,
                $expected === 1 ? 'cell' : 'cells',
                self::show($dialect->separator),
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
            . self::SET_ASIDE,
        );
    }

    public static function unnamedColumn(int $position): self
    {
        $name = sprintf('e%02d', $position);

        return new self(
            'there is a value after the last named column, where the first rows have none',
            "Quote cells that hold the separator, declare the next column as \"{$name}\" in withSchema(), "
            . self::SET_ASIDE,
        );
    }

    public static function textAfterQuote(int $position, ?string $column): self
    {
        return new self(
            sprintf(
                '%s has text after its closing quote',
                $column === null ? 'cell ' . ($position + 1) : 'column ' . self::show($column),
            ),
            "Double the quotes inside a quoted cell, use withEscape('\\\\') if the file escapes them with a backslash, "
            . self::SET_ASIDE,
        );
    }

    public static function malformedHeader(int $position): self
    {
        return new self(
            sprintf('name %d of the header has text after its closing quote', $position + 1),
            'Describe the file with withSeparator(), withEnclosure() or withEscape(), '
            . 'or skip lines above the header with withSkipRows().',
        );
    }

    public static function twoHeaders(string $rival): self
    {
        return new self(
            'this line may not be the header, because a later one, ' . self::show($rival) . ', also looks like one',
            'Give the number of lines above the header with withSkipRows(); 0 takes the first line.',
        );
    }

    public static function noHeader(string $line): self
    {
        return new self(
            'the file seems to have no header, because ' . self::show($line) . ' looks like a row of values',
            'Read it as a row with withHeader(false), or as names by giving the number of lines above it with '
            . 'withSkipRows(), as in withSkipRows(0).'
            . (
                preg_match('/^-?[\d.]++, \d++$/D', $line) === 1
                    ? " If that is a decimal comma, add withSeparator(';')."
                    : ''
            ),
        );
    }

    public static function secondHeader(string $line): self
    {
        return new self(
            self::show($line) . ' looks like units or more names, and not like a row',
            'Skip it with withSkipRowsAfterHeader(1), keep it as a row with withSkipRowsAfterHeader(0), '
            . 'or make it the header with withSkipRows().',
        );
    }

    /** @param int $lines from this one to the end */
    public static function totals(string $line, int $lines): self
    {
        return self::lastLines(self::show($line) . ' looks like a row of totals, which would count twice', $lines);
    }

    /** @param int $lines from this one to the end */
    public static function footer(string $line, int $lines): self
    {
        return self::lastLines(self::show($line) . ' looks like a note under the table, and not like a row', $lines);
    }

    public static function totalsOnTop(string $line): self
    {
        return new self(
            self::show($line) . ' looks like a row of totals, which would count twice',
            'Skip it with withSkipRowsAfterHeader(1), or keep it as a row with withSkipRowsAfterHeader(0).',
        );
    }

    public static function longFooter(): self
    {
        return new self(
            'the last lines of the file are too long to be skipped as a footer',
            'Leave withSkipFooter() out, and drop those rows with filter() or withCorruptedRecords().',
        );
    }

    public static function unclosedQuote(): self
    {
        return new self(
            'a quote opens in this record and is never closed',
            'Check that the file is complete, or describe its quoting with withEnclosure() or withEscape().',
        );
    }

    /** @param int $reached less than the limit if memory ran short first */
    public static function tooLong(int $reached, int $limit): self
    {
        $stated = 'the limit of ' . (($limit % (1 << 20)) === 0 ? ($limit >> 20) . ' MiB' : "{$limit} bytes");

        return new self(
            $reached < $limit
                ? 'the record is longer than the ' . ($reached >> 20) . " MiB that PHP's memory_limit leaves room for"
                : "the record is longer than {$stated}",
            'Look for a quote that is never closed, name another quote with withEnclosure(), or raise '
            . ($reached < $limit ? "memory_limit, and past {$stated} also " : 'the limit with ')
            . 'withMaxRecordBytes().',
        );
    }

    public static function tooWide(int $limit): self
    {
        return new self(
            "the table has more columns than the limit of {$limit}",
            'Check that the file has line breaks, name another separator with withSeparator(), '
            . 'or raise the limit with withMaxColumns().',
        );
    }

    public function at(string $path, Input $input, int $offset, string $text): CorruptedRecordException
    {
        return new CorruptedRecordException(
            $path,
            $offset,
            $input->lineAt($offset),
            $this->reason,
            $text,
            null,
            $this->waysOut,
        );
    }

    private static function lastLines(string $reason, int $lines): self
    {
        return new self($reason, "Skip it with withSkipFooter({$lines}), or keep every line with withSkipFooter(0).");
    }

    public static function show(string $cell): string
    {
        $start = mb_scrub(mb_strcut($cell, 0, self::SHOWN_BYTES, 'UTF-8'), 'UTF-8');

        return '"' . addcslashes($start, "\0..\37\177") . (strlen($cell) > self::SHOWN_BYTES ? '..."' : '"');
    }
}
