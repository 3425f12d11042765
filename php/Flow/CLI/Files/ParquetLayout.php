<?php

declare(strict_types=1);

namespace Flow\CLI\Files;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\IO\Native\Failures;
use Flow\ETL\Values\Column\Extension;
use Flow\Native\ParquetExtractor;

/** @internal What the footer and the page headers of one Parquet file say. */
final class ParquetLayout
{
    /** In the order of the engine's cells. */
    public const HEADINGS = [
        'file' => ['version', 'created by', 'rows', 'row groups', 'bytes'],
        'columns' => ['column', 'type', 'logical type', 'repetition', 'max repetition', 'max definition'],
        'row-groups' => ['row group', 'rows', 'stored bytes', 'unpacked bytes'],
        'column-chunks' => [
            'row group',
            'column',
            'compression',
            'encodings',
            'values',
            'offset',
            'stored bytes',
            'unpacked bytes',
        ],
        'statistics' => ['row group', 'column', 'min', 'max', 'nulls', 'distinct'],
        'page-headers' => [
            'row group',
            'column',
            'type',
            'encoding',
            'values',
            'offset',
            'stored bytes',
            'unpacked bytes',
        ],
    ];

    /** @param array<string, list<list<scalar|null>>> $tables by the keys of HEADINGS */
    private function __construct(
        public readonly string $ddl,
        public readonly array $tables,
    ) {}

    public static function of(InputFile $file, bool $withPages = false): self
    {
        $problem = Extension::problem();

        if ($problem !== null) {
            throw new RuntimeException("Parquet needs the extension, but {$problem}. Run: flow-native install");
        }

        /** @var array{Ok?: array{string, array<string, list<list<scalar|null>>>}, Err?: array<string, mixed>} $result */
        $result = json_decode(
            ParquetExtractor::inspect($file->localPath(), $withPages),
            true,
            flags: JSON_THROW_ON_ERROR,
        );

        return new self(...$result['Ok'] ?? throw Failures::of($result['Err'] ?? []));
    }
}
