<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Files;

use Flow\ETL\Runtime\Spark\Sql\SqlTypes;
use Flow\ETL\Runtime\Spark\Sql\Unsendable;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Shape;
use Flow\Types\Type\Native\StringType;

/**
 * Converts one column of a CsvFormat. A cell that is neither null nor plainly of the type ends the job.
 *
 * @internal
 */
final readonly class CsvCell
{
    /** Text that to_csv() has put an apostrophe before, as in the adapter's Formula. */
    private const DISARMED = '(?s)^\x27++[\x00-\x20]*+(?:[=\x{ff1d}\x{ff0b}\x{ff0d}\x{ff20}]|[-+@](?:[^|=]*+[|=]|.*?![A-Za-z0-9$]|[^A-Za-z]*+[A-Za-z][^(]*+\()|[-+](?! )(?:[^A-Za-z0-9]*+[A-Za-z]|[^0-9]*+[0-9].*?(?:[*^&]|(?<![eE])\+)))';

    /** Null for text. */
    private ?string $pattern;

    /** @var list<string> */
    private array $nullValues;

    /**
     * @param ?int $position null if the file lacks the column
     * @param !Shape::CsvTable $table
     * @param !Shape::ParsingRules $rules
     * @param null|!Shape::ParsingReading $reading
     * @param null|!Shape::ParsingSpelling $spelling
     */
    public function __construct(
        private Definition $column,
        private ?int $position,
        private array $table,
        private array $rules,
        private array|string|null $reading,
        array|string|null $spelling,
    ) {
        if (is_array($spelling)) {
            throw new Unsendable("column \"{$column->name()}\" has regional numbers or dates");
        }

        $hasOffset = is_string($reading) ? $reading === 'with_offset' : null;
        $this->nullValues = array_map(
            static fn(string $text): string => (string) base64_decode($text, true),
            $rules['null_values'],
        );
        $this->pattern = $column->type() instanceof StringType
            ? null
            : sprintf(
                '^%s(?:%s%s)\z',
                // Such a point may stand for thousands.
                $spelling === null ? '' : '(?!-?[1-9]\d{0,2}\.\d{3}\z)',
                PlainSpelling::of($column, !isset($rules['markers']), $hasOffset),
                ColumnKind::of($column->type()) === ColumnKind::Float ? '|(?i:nan|-?inf(?:inity)?)' : '',
            );
    }

    /** @param list<string> $record its fields, as they stand in the file */
    public function requirePlain(array $record): void
    {
        if ($this->position === null || $this->pattern === null) {
            return;
        }

        $text = trim($record[$this->position], ' ' . chr($this->table['dialect']['enclosure']));

        if (
            !in_array($text, [...$this->nullValues, ...$this->blanks()], true)
            && !TextLines::matches($this->pattern, $text)
        ) {
            throw new Unsendable("column \"{$this->column->name()}\" has a spelling that Spark would read otherwise");
        }
    }

    /** Over the array `cells` and its line, `text`. */
    public function sql(): string
    {
        [$name, $type] = [$this->column->name(), SqlTypes::of($this->column->type())];

        if ($this->position === null) {
            return "CAST(NULL AS {$type})";
        }

        $cell = "cells[{$this->position}]";
        $enclosure = chr($this->table['dialect']['enclosure']);
        $text = sprintf(
            'IF(startswith(ltrim(%s), %s), replace(substr(trim(%1$s), 2, length(trim(%1$s)) - 2), %s, %2$s), %1$s)',
            $cell,
            Inline::text($enclosure),
            Inline::text($enclosure . $enclosure),
        );
        $null = $this->column->isNullable()
            ? 'NULL'
            : TextLines::fault("column \"{$name}\" has no value, but is not nullable.");

        if ($this->pattern === null) {
            return $this->string($cell, $text, $null);
        }

        $pattern = Inline::pattern($this->pattern);
        $misfit = TextLines::fault(
            "column \"{$name}\" has a cell that is no plain {$this->column->type()->toString()}. " . TextLines::WAY_OUT,
        );

        return (
            'CASE'
            . (
                $this->nullValues === []
                    ? ''
                    : ' WHEN ' . self::among("trim({$text})", $this->nullValues) . " THEN {$null}"
            )
            . " WHEN {$cell} RLIKE {$pattern} THEN coalesce(try_cast({$cell} AS {$type}), {$misfit})"
            . ' WHEN '
            . self::among("trim({$text})", $this->blanks())
            . " THEN {$null}"
            . " ELSE coalesce(try_cast(regexp_substr(trim({$text}), {$pattern}) AS {$type}), {$misfit}) END"
        );
    }

    private function string(string $cell, string $text, string $null): string
    {
        $sql = 'CASE';

        if ($this->nullValues !== []) {
            $sql .= ' WHEN ' . self::among($text, $this->nullValues) . " THEN {$null}";
        }

        if (isset($this->reading['untyped'])) {
            $sql .=
                ' WHEN NOT '
                . self::among("trim({$text})", $this->blanks())
                . ' THEN '
                . TextLines::fault(
                    "column \"{$this->column->name()}\" has a value, but had none in the sample. Declare its type.",
                );
        }

        if ($this->column->isNullable() && $this->rules['empty_to_null']) {
            $sql .=
                ' WHEN ' . match (true) {
                    $this->table['quoted_empty'] === 'null' => "{$text} = ''",
                    $this->table['quoted_empty'] === 'text' || $this->position !== 0 => "{$cell} = ''",
                    // A row of nulls starts with empty quotes.
                    default => "{$cell} = '' OR {$text} = '' AND octet_length(text) <= {$this->table['width']} + 1",
                }
                . ' THEN NULL';
        }

        if (!$this->rules['verbatim']) {
            $sql .=
                " WHEN contains({$cell}, chr(39)) AND {$text} RLIKE "
                . Inline::pattern(self::DISARMED)
                . " THEN substr({$text}, 2)";
        }

        return $sql === 'CASE' ? $text : "{$sql} ELSE {$text} END";
    }

    /** @return list<string> what stands for null in a column that is not text */
    private function blanks(): array
    {
        return ['', ...($this->rules['markers'] ?? [])];
    }

    /** @param list<string> $texts */
    private static function among(string $sql, array $texts): string
    {
        return "{$sql} IN (" . implode(', ', array_map(Inline::text(...), $texts)) . ')';
    }
}
