<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Records;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Value\Preview;

/** @internal What is wrong with a record, and what the user can do about it. Whoever catches it adds the place. */
final class Fault extends RuntimeException
{
    private const SET_ASIDE = 'or set such records aside with withCorruptedRecords().';
    private const SAMPLE_MORE = 'infer it from all rows with inferSchema(infer_schema()->everyRow()->everySource()), ';

    private function __construct(
        public readonly string $reason,
        public readonly string $waysOut,
    ) {
        parent::__construct($reason);
    }

    public static function syntax(string $text, string $cause): self
    {
        $isText = mb_check_encoding($text, 'UTF-8') && !str_contains($text, "\0");

        return new self(
            self::show($text) . ' is not valid JSON (' . (self::habit($text) ?? lcfirst($cause)) . ')',
            (
                $isText
                    ? 'Mend the record, '
                    : "Name the file's encoding, as in withEncoding('Windows-1252') or withEncoding('UTF-16LE'), "
            ) . self::SET_ASIDE,
        );
    }

    public static function unexpected(string $found, string $expected): self
    {
        return (
            $found === '' ? self::cutOff() : new self("expected {$expected}, but found " . Preview::of($found), match (
                    $found
                ) {
                    ']', '}' => 'JSON allows no comma after the last value. Mend the file.',
                    '/', '#' => 'JSON has no comments. Mend the file.',
                    '`' => 'Remove the fence of the Markdown code block.',
                    "\0" => "Name the file's encoding, as in withEncoding('UTF-16LE').",
                    default => 'Mend the file. If it has a record on each line, from_json_lines() can set bad ones aside.',
                })
        );
    }

    public static function cutOff(): self
    {
        return new self('the text ends in the middle of the document', 'Check that the file is complete.');
    }

    public static function notAnObject(string $text): self
    {
        return new self(
            'expected an object, but found ' . self::show($text),
            'Point at the objects with withPointer(), read other values as one column with withPointer($pointer, true), '
            . self::SET_ASIDE,
        );
    }

    public static function noSubtree(string $pointer): self
    {
        return new self("there is nothing at the pointer \"{$pointer}\"", 'Check the pointer given to withPointer().');
    }

    public static function tooLong(int $limit): self
    {
        return new self(
            "the record is longer than the limit of {$limit} bytes",
            'If the rows are inside it, use from_json() and point at them with withPointer(). '
            . 'Otherwise raise the limit with withMaxRecordBytes().',
        );
    }

    public static function tooDeep(int $limit): self
    {
        return new self(
            "the record nests deeper than the limit of {$limit} levels",
            'Raise the limit with withMaxDepth(), ' . self::SET_ASIDE,
        );
    }

    public static function tooWide(int $limit): self
    {
        return new self(
            "the records up to here have more keys than the limit of {$limit} columns",
            'Name the columns to read with withSchema(), or raise the limit with withMaxColumns().',
        );
    }

    public static function outOfMemory(): self
    {
        return new self(
            "the record needs more memory than PHP's memory_limit leaves",
            'If the rows are inside it, use from_json() and point at them with withPointer(). '
            . 'Otherwise raise memory_limit.',
        );
    }

    public static function tooSparse(): self
    {
        return new self(
            "the rows from here on need more memory than PHP's memory_limit leaves, as each has a place for every key",
            'Declare fewer columns with withSchema(), or a map or json for objects whose keys vary, or raise memory_limit.',
        );
    }

    public static function unseenKey(string $key, string $text): self
    {
        return new self(
            'column ' . Preview::of($key) . ' holds ' . self::show($text) . ', but no sampled row has this column',
            'The schema comes from the first rows. Declare it with withSchema(), '
            . self::SAMPLE_MORE
            . self::SET_ASIDE,
        );
    }

    public static function repeated(Definition $column, string $name): self
    {
        return new self(
            "column \"{$column->name()}\" cannot be read, as one object has two values for " . Preview::of($name),
            'Mend the record, leave the column out of the schema given to withSchema(), ' . self::SET_ASIDE,
        );
    }

    public static function missing(Definition $column): self
    {
        return new self(
            "column \"{$column->name()}\" is null or missing, but the schema does not allow null there",
            'Make the column nullable, ' . self::SET_ASIDE,
        );
    }

    public static function misfit(Definition $column, string $text, bool $isDeclared): self
    {
        return new self(
            sprintf(
                'column "%s" holds %s, which does not fit its %s type, %s',
                $column->name(),
                self::show($text),
                $isDeclared ? 'declared' : 'inferred',
                $column->type()->toString(),
            ),
            (
                $isDeclared
                    ? 'Declare another type in withSchema(), '
                    : 'The type comes from the first rows. Declare it with withSchema(), ' . self::SAMPLE_MORE
            ) . self::SET_ASIDE,
        );
    }

    /** Names what other languages allow and JSON does not, since PHP only says "syntax error". */
    private static function habit(string $text): ?string
    {
        $syntax = JsonText::outsideStrings(substr($text, 0, 1 << 16));

        return match (1) {
            preg_match('/[:,[]\s*-?(?:NaN|Infinity)\b/', $syntax) => 'JSON has no NaN or Infinity',
            preg_match('~(?:^|\s)(?:/[/*]|#)~', $syntax) => 'JSON has no comments',
            preg_match('/^\s*```/', $syntax) => 'this is the fence of a Markdown code block',
            preg_match('/,\s*(?:[]}]|$)/', $syntax) => 'a comma has no value after it',
            preg_match('/[:,[{]\s*(?:\'|“|„|‘)/', $syntax) => 'JSON has only straight double quotes',
            preg_match('/[:,[]\s*(?:True|False|None|NULL|undefined)\b/', $syntax)
                => 'JSON has only true, false and null',
            preg_match('/[{,]\s*[a-z_]\w*\s*:/i', $syntax) => 'a name must be in quotes',
            preg_match('/^\s*\{.*\}\s*\{/', $syntax) => 'two objects share a line, which from_json() reads',
            default => null,
        };
    }

    /** JSON text brings its own quotes. */
    private static function show(string $text): string
    {
        return substr(Preview::of(trim($text, JsonText::SPACE)), 1, -1);
    }
}
