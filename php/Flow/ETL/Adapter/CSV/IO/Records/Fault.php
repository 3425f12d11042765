<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Records;

use Flow\ETL\Adapter\CSV\IO\Dialect;
use Flow\ETL\Values\Schema\Definition;

/** @internal What is wrong with a record, and what the user can do about it. */
final readonly class Fault
{
    private const DIVERT = 'or set such records aside with withCorruptedRecords().';
    private const SHOWN_BYTES = 80;

    private function __construct(
        public string $reason,
        public string $waysOut,
    ) {}

    public static function cellCount(int $found, int $expected, Dialect $dialect): self
    {
        return new self(
            sprintf(
                'expected %d %s separated by %s, but found %d',
                $expected,
                $expected === 1 ? 'cell' : 'cells',
                self::show($dialect->separator),
                $found,
            ),
            (
                $found < $expected
                    ? 'Allow short records with withMissingColumnsAsNull()'
                    : 'Quote cells that hold the separator'
            )
            . ', name another separator with withSeparator(), skip lines above the header with withSkipRows(), '
            . self::DIVERT,
        );
    }

    public static function textAfterQuote(int $position, ?string $column): self
    {
        return new self(
            sprintf(
                '%s has text after its closing quote',
                $column === null ? 'cell ' . ($position + 1) : "column \"{$column}\"",
            ),
            "Double the quotes inside a quoted cell, use withEscape('\\\\') if the file escapes them with a backslash, "
            . self::DIVERT,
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

    /** @param list<string> $rival */
    public static function twoHeaders(array $rival): self
    {
        return new self(
            'this line leaves names blank, and a later one, '
            . self::show(implode(', ', $rival))
            . ', looks like the real header',
            'Give the number of lines above the header with withSkipRows(); 0 takes the first line.',
        );
    }

    public static function unclosedQuote(): self
    {
        return new self(
            'a quote opens in this record and is never closed',
            'Check that the file is complete, or describe its quoting with withEnclosure() or withEscape().',
        );
    }

    public static function tooLong(int $limit): self
    {
        return new self(
            sprintf('the record is longer than the limit of %d MiB', $limit >> 20),
            'Look for a quote that is never closed, or name another quote with withEnclosure().',
        );
    }

    public static function declaredMisfit(Definition $column, string $cell): self
    {
        if (trim($cell, ' ') === '') {
            return new self(
                "column \"{$column->name()}\" is empty, but the schema does not allow null there",
                'Make the column nullable, ' . self::DIVERT,
            );
        }

        return new self(
            self::misfit($column, $cell, 'declared'),
            'Declare another type in withSchema(), ' . self::DIVERT,
        );
    }

    public static function inferredMisfit(Definition $column, string $cell): self
    {
        return new self(
            self::misfit($column, $cell, 'inferred'),
            'The type comes from the first rows. Declare it with withSchema(), infer it from all rows with '
            . 'inferSchema(infer_schema()->everyRow()->everySource()), '
            . self::DIVERT,
        );
    }

    private static function misfit(Definition $column, string $cell, string $origin): string
    {
        return sprintf(
            'column "%s" holds %s, which does not fit its %s type, %s',
            $column->name(),
            self::show($cell),
            $origin,
            $column->type()->toString(),
        );
    }

    private static function show(string $cell): string
    {
        $start = mb_scrub(mb_strcut($cell, 0, self::SHOWN_BYTES, 'UTF-8'), 'UTF-8');

        return '"' . addcslashes($start, "\0..\37\177") . (strlen($cell) > self::SHOWN_BYTES ? '..."' : '"');
    }
}
