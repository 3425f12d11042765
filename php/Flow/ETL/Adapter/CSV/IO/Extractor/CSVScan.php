<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Cells\Markers;
use Flow\ETL\Adapter\CSV\IO\Records\CSVFile;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\IO\Native\Description\Zones;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\NumericStringType;

/** @internal The native reader's view of a CSV source. */
final class CSVScan
{
    /** The engine leaves longer records to PHP, which applies the limit. Shorter ones it reads unmeasured. */
    public const LOWEST_RECORD_LIMIT = 16 << 20;

    private const NATIVE_KINDS = [
        'string',
        'binary',
        'integer',
        'float',
        'decimal',
        'boolean',
        'date',
        'datetime',
        'time',
        'uuid',
        'json',
    ];

    /**
     * Null if only PHP can read it.
     *
     * @param list<string> $wanted
     * @param array<array-key, Spelling> $spellings by column
     */
    public static function file(CSVFile $file, array $wanted = [], array $spellings = []): ?NativeFile
    {
        if ($file->header === [] || $file->dialect->escape !== null) {
            return null;
        }

        $cells = array_flip($file->header);
        $origins = array_map(static fn(string $name): array => (
            isset($cells[$name]) ? ['body' => $cells[$name]] : ['constant' => NativeType::constant(null)]
        ), $wanted);
        $described = [];

        foreach ($spellings === [] ? [] : $wanted as $place => $name) {
            if (isset($spellings[$name])) {
                $described[] = [$place, $spellings[$name]->description()];
            }
        }

        return NativeFile::text(
            $file->path,
            $file->input,
            [$file->dataOffset, $file->size],
            ['table' => self::table($file), 'spellings' => $described],
            $origins,
        );
    }

    /** @return !Shape::CsvExtractor */
    public static function options(Schema $body, Schema $output, ReadOptions $options, ?UntypedColumns $untyped): array
    {
        $readings = [];

        foreach ($body->all() as $place => $column) {
            $type = $column->type();

            if ($type instanceof DateTimeType && $type->zone()->getName() !== 'UTC') {
                $readings[] = [$place, ['zone' => Zones::of($type)]];
            } elseif (
                $untyped?->isDeclared($column->name()) === false
                && $type instanceof DateTimeType
                && $type !== DateTimeType::partlyAssumedUtc()
            ) {
                $readings[] = [$place, $type === DateTimeType::assumedUtc() ? 'without_offset' : 'with_offset'];
            } elseif ($untyped?->has($column->name()) === true) {
                $readings[] = [$place, ['untyped' => ['is_text_left_out' => $untyped->passesOverText()]]];
            }
        }

        return [
            'fields' => NativeType::fields($output),
            'readings' => $readings,
            'rules' => [
                'empty_to_null' => $options->emptyToNull,
                'null_values' => array_map(base64_encode(...), $options->nullValues),
                'verbatim' => $options->verbatim,
                'markers' => $untyped === null ? null : Markers::ALL,
            ],
        ];
    }

    /**
     * Why the native reader cannot take these columns, if it cannot.
     *
     * @param array<array-key, Spelling> $spellings
     */
    public static function refusal(Schema $body, ReadOptions $options, array $spellings): ?string
    {
        foreach ($body->all() as $column) {
            $type = $column->type();

            if (
                !in_array(ColumnKind::of($type)->value, self::NATIVE_KINDS, true)
                || $type instanceof NumericStringType
            ) {
                return "cells of type {$type->toString()} have no native parser";
            }

            if (isset($spellings[$column->name()]) && $spellings[$column->name()]->description() === null) {
                return "the date format of column \"{$column->name()}\" has a letter that only PHP knows";
            }
        }

        return match (true) {
            $options->escape !== null => 'an escape character needs the PHP parser',
            $options->maxRecordBytes < self::LOWEST_RECORD_LIMIT => 'a record limit under 16 MiB needs the PHP parser',
            default => null,
        };
    }

    /** @return !Shape::CsvTable */
    private static function table(CSVFile $file): array
    {
        return [
            'dialect' => ['separator' => ord($file->dialect->separator), 'enclosure' => ord($file->dialect->enclosure)],
            'width' => count($file->header),
            'header_line' => $file->headerLine === null ? null : base64_encode($file->headerLine),
            'is_padded' => $file->dialect->isPadded,
            'blank_is_null' => $file->blankIsNull,
            'quoted_empty' => $file->quotedEmpty->value,
        ];
    }
}
