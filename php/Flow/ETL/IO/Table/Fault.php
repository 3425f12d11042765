<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Table;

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
