<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Cells\NativeCells;
use Flow\ETL\Adapter\CSV\IO\Cells\UntypedColumns;
use Flow\ETL\Adapter\CSV\IO\Records\CSVFile;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;
use Flow\Native\Shape;

/** @internal The native reader's view of a CSV source. */
final class CSVScan
{
    /** The engine leaves longer records to PHP, which applies the limit. Shorter ones it reads unmeasured. */
    public const LOWEST_RECORD_LIMIT = 16 << 20;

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
            $reading = NativeCells::reading($column, $untyped);

            if ($reading !== null) {
                $readings[] = [$place, $reading];
            }
        }

        return [
            'fields' => NativeType::fields($output),
            'readings' => $readings,
            'rules' => NativeCells::rules($options, hasMarkers: $untyped !== null),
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

            if (!NativeCells::hasParser($type)) {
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
