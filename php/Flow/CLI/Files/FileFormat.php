<?php

declare(strict_types=1);

namespace Flow\CLI\Files;

use Flow\CLI\Console\UsageException;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\IO\Text\Compression;
use Flow\Filesystem\Path;

/** @internal */
enum FileFormat: string
{
    case Arrow = 'arrow';
    case Csv = 'csv';
    case Delta = 'delta';
    case Floe = 'floe';
    case Json = 'json';
    case JsonLines = 'jsonl';
    case Ods = 'ods';
    case Parquet = 'parquet';
    case Text = 'txt';
    case Tsv = 'tsv';
    case Excel = 'xlsx';
    case Xml = 'xml';

    private const OTHER_NAMES = [
        'arrows' => 'arrow',
        'excel' => 'xlsx',
        'feather' => 'arrow',
        'ipc' => 'arrow',
        'ndjson' => 'jsonl',
        'parq' => 'parquet',
        'pq' => 'parquet',
        'text' => 'txt',
        'xls' => 'xlsx',
        'xlsm' => 'xlsx',
    ];

    public static function names(): string
    {
        return implode(', ', array_map(static fn(self $format): string => $format->value, self::cases()));
    }

    public static function named(string $name, string $option): self
    {
        return (
            self::find($name) ?? throw new UsageException(
                "--{$option} takes one of " . self::names() . ", but got \"{$name}\".",
            )
        );
    }

    /** By the extension, less that of an archive. */
    public static function ofName(string $name): ?self
    {
        $name = Endpoint::isWeb(Path::from($name)) ? explode('?', $name)[0] : $name;

        return self::find(pathinfo(
            Compression::ofName($name) === null ? $name : pathinfo($name, PATHINFO_FILENAME),
            PATHINFO_EXTENSION,
        ));
    }

    /** By the first bytes of a file. Null for binary data of another kind. */
    public static function ofContent(string $start): ?self
    {
        $text = ltrim(str_starts_with($start, "\xEF\xBB\xBF") ? substr($start, 3) : $start);

        return match (1) {
            preg_match('/^PAR1/', $start) => self::Parquet,
            preg_match('/^FLOE/', $start) => self::Floe,
            preg_match('/^(?:ARROW1|\xFF{4})/', $start) => self::Arrow,
            preg_match('/^(?:PK\x03\x04|\xD0\xCF\x11\xE0)/', $start) => self::Excel,
            preg_match('/\x00|^\x28\xB5\x2F\xFD/', $start) => null,
            preg_match('/^(?:\{\s*["}]|\[\s*[\[\]{])/', $text) => self::Json,
            preg_match('/^<[?!\w]/', $text) => self::Xml,
            default => self::Csv,
        };
    }

    public function isText(): bool
    {
        return in_array($this, [self::Csv, self::Tsv, self::Json, self::JsonLines, self::Text, self::Xml], true);
    }

    private static function find(string $name): ?self
    {
        return self::tryFrom(self::OTHER_NAMES[strtolower($name)] ?? strtolower($name));
    }
}
