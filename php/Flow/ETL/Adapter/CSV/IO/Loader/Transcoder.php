<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Loader;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Warnings;
use Flow\ETL\IO\Format\TextEncoder;
use Flow\ETL\IO\Text\Encoding;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Text\CellText;
use Flow\Native\Shape;
use Flow\Types\Value\Preview;
use UnexpectedValueException;

/**
 * CSV lines in the encoding that was asked for.
 *
 * @internal
 */
final readonly class Transcoder implements TextEncoder
{
    /** These are ASCII and one byte for each other character. */
    private const SINGLE_BYTE = '/^(?:ASCII|(?:Windows-|CP)125\d|ISO-8859-\d+|KOI8-[RU]|CP8\d\d)$/Di';

    private CSVEncoder $lines;

    private string $encoding;

    private string $header;

    public function __construct(
        private Schema $body,
        private WriteOptions $options,
    ) {
        $named = $options->encoding ?? 'UTF-8';
        // With no byte order in its name, a file has to start with the mark. Spreadsheets expect the low byte first.
        $needsMark = preg_match('/^(?:UTF-(?:16|32)|UCS-[24])$/D', $named) === 1;
        $this->encoding = $needsMark ? "{$named}LE" : $named;
        $this->lines = new CSVEncoder($body, $options);
        $hasMark = $needsMark || $options->forSpreadsheets && preg_match('/^(?:UTF-(?:8$|16|32)|UCS-)/D', $named) === 1;

        foreach ([
            ...$body->names(),
            $options->separator,
            $options->enclosure,
            (string) $options->escape,
            $options->newLine,
        ] as $place => $text) {
            $isName = $place < $body->count();

            if (($options->header || !$isName) && $this->converted($text) === null) {
                throw new InvalidArgumentException(sprintf(
                    'Cannot write CSV as %s: %s %s %s.',
                    $named,
                    $isName ? 'the name of column' : 'the separator, quote or line ending',
                    Preview::of($text),
                    $this->fault($text) . ($isName ? '. Rename it' : '. Choose another'),
                ));
            }
        }

        $names = substr($this->lines->header(), $options->forSpreadsheets ? strlen("\u{FEFF}") : 0);
        $this->header = (string) $this->converted(($hasMark ? "\u{FEFF}" : '') . $names);
    }

    public function header(): string
    {
        return $this->header;
    }

    /** @throws UnexpectedValueException if `refusal()` has a cell to name */
    public function encode(Rows $body): string
    {
        return $this->converted($this->lines->encode($body)) ?? throw new UnexpectedValueException();
    }

    /** @return ?!Shape::Charset null if the engine cannot write it */
    public function charset(): array|string|null
    {
        if (preg_match(self::SINGLE_BYTE, $this->encoding) !== 1) {
            return match ($this->encoding) {
                'UTF-8' => 'utf8',
                'UTF-16LE', 'UTF-16BE' => ['utf16' => ['big_endian' => $this->encoding === 'UTF-16BE']],
                default => null,
            };
        }

        $bytes = [];

        for ($byte = 0x80; $byte <= 0xff; $byte++) {
            $character = $this->recoded(chr($byte), $this->encoding, 'UTF-8');

            if ($this->converted($character) === chr($byte)) {
                $bytes[] = [(int) mb_ord($character, 'UTF-8'), $byte];
            }
        }

        sort($bytes);

        return ['single_byte' => $bytes];
    }

    /**
     * Names the first cell that cannot be written.
     *
     * @param Rows $rows with the body's columns, and perhaps others
     */
    public function refusal(Rows $rows, int $firstRow, string $uri): RuntimeException
    {
        $columns = array_map(fn(Definition $column): array => CellText::column(
            $column->type(),
            $rows->column($column->name())->physicals(),
            $this->options->dateTimeFormat,
            $this->options->dateFormat,
        ), $this->body->all());

        for ($row = 0; $row < $rows->count(); $row++) {
            foreach ($this->body->names() as $index => $name) {
                $cell = $columns[$index][$row] ?? '';

                if ($this->converted($cell) === null) {
                    return new RuntimeException(sprintf(
                        'Cannot write column "%s", row %d, to "%s" as %s: its text %s. %s',
                        mb_scrub($name, 'UTF-8'),
                        $firstRow + $row,
                        $uri,
                        (string) $this->options->encoding,
                        $this->fault($cell),
                        mb_check_encoding($cell, 'UTF-8')
                            ? 'Replace it, as ascii() does, or write UTF-8.'
                            : 'Read the source with withEncoding().',
                    ));
                }
            }
        }

        return new RuntimeException(
            "Cannot write \"{$uri}\" as {$this->options->encoding}: its lines would not read back.",
        );
    }

    /** Null unless it reads back. mbstring puts a question mark for a character that it lacks, or one that looks alike. */
    private function converted(string $text): ?string
    {
        $bytes = $this->recoded($text, 'UTF-8', $this->encoding);

        return $this->recoded($bytes, $this->encoding, 'UTF-8') === $text ? $bytes : null;
    }

    private function recoded(string $text, string $from, string $to): string
    {
        if (preg_match(Encoding::BY_ICONV, $this->encoding) !== 1) {
            return (string) mb_convert_encoding($text, $to, $from);
        }

        try {
            return Warnings::toException('iconv', static fn(): string|false => iconv($from, $to, $text));
        } catch (RuntimeException) {
            // Like mbstring's question mark, this does not read back.
            return '';
        }
    }

    private function fault(string $text): string
    {
        foreach (mb_check_encoding($text, 'UTF-8') ? mb_str_split($text, 1, 'UTF-8') : [] as $character) {
            if ($this->converted($character) === null) {
                return sprintf(
                    'has "%s" (U+%04X), which the encoding lacks',
                    $character,
                    (int) mb_ord($character, 'UTF-8'),
                );
            }
        }

        return 'is not valid UTF-8';
    }
}
