<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Detector;

/** @internal Tells by its first bytes that a file is not CSV. */
final class ForeignFormat
{
    private const BINARY = [
        "PK\x03\x04" => 'a ZIP archive or an Excel workbook. Unpack it, or read it with from_excel()',
        "\xD0\xCF\x11\xE0" => 'an Excel workbook or another Office file. Read a workbook with from_excel()',
        "PAR1\x15" => 'a Parquet file. Read it with from_parquet()',
        "SQLite format 3\0" => 'an SQLite database. Read it with from_dbal_query()',
        "ARROW1\0" => 'an Arrow file. Export it as Parquet or CSV',
        "\xFD7zXZ\0" => 'compressed with xz. Unpack it first',
        "7z\xBC\xAF" => 'a 7z archive. Unpack it first',
        '%PDF-' => 'a PDF document. Export the table as CSV',
    ];

    private const HTML = 'an HTML page, such as a failed download leaves. Fetch the file again, or export the table as CSV';
    private const XML = 'XML. Read it with from_xml()';
    private const JSON = 'JSON. Read it with from_json(), or from_json_lines() if each line is an object';

    /** Names such as `<TICKER>` and `[Order ID]` match none of these. */
    private const DOCUMENTS = [
        '/^(?:<!doctype html|<html[\s>])/i' => self::HTML,
        '/^<(?:\?xml\s|!doctype\s|!--)/i' => self::XML,
        '/^(?:\[\s*+)*+\{\s*+(?:"(?:[^"\\\\]|\\\\.)*+"\s*+:|\})/' => self::JSON,
    ];

    /** Without a header, a first cell may well look like these. */
    private const FRAGMENTS = [
        '/^<(?:table|head|body|meta|div|style|br|h1)(?:\s[^<>]*+)?>\s*+</i' => self::HTML,
        '~^<([a-z_][\w:.-]*+)(?:\s[^<>]*+)?(?:(?<=/)>|>\s*+<(?s:.*?)(?:</|/>)|>[^<]*+</\1>\s*+$)~i' => self::XML,
        '/^\[(?:\s*+[\["\]]|[ \t]*+[\r\n]|\s*+-?[\d.]++\s*+(?:,|\]\s*+$))/' => self::JSON,
    ];

    /** @return null|string what the file is and what to do with it */
    public static function binary(string $text, bool $hasHeader): ?string
    {
        foreach (self::BINARY as $start => $format) {
            if (str_starts_with($text, $start)) {
                return $format;
            }
        }

        return match (true) {
            preg_match('/^FLOE[\0-\x08]/', $text) === 1 => 'a Floe file. Read it with from_floe()',
            preg_match('/^BZh\d1AY/', $text) === 1 => 'compressed with bzip2. Unpack it first',
            preg_match($hasHeader ? '/^[^\r\n\0]*+\0/' : '/^[^\0]?\0[^\0]\0/', $text) === 1
                => 'binary, or text in another encoding: its first line has NUL bytes. '
                . "Name the encoding, as in withEncoding('UTF-16LE')",
            default => null,
        };
    }

    /** @return null|string what the file is and what to do with it */
    public static function text(string $text, bool $hasHeader): ?string
    {
        $text = ltrim($text);

        foreach (strspn($text, '<[{', 0, 1) === 0
            ? []
            : self::DOCUMENTS + ($hasHeader ? self::FRAGMENTS : []) as $start => $format) {
            if (preg_match($start, $text) === 1) {
                return "{$format}. If it is CSV after all, say so with withSkipRows(0)";
            }
        }

        return null;
    }
}
