<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Cells\Markers;
use Flow\ETL\Adapter\CSV\IO\Spelling\RegionalNumber;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\Adapter\CSV\IO\Spelling\UnsettledNumber;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Native\Description\Zones;
use Flow\ETL\IO\Native\FileScan;
use Flow\ETL\IO\Native\PlainStep;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Shape;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\NumericStringType;
use Generator;

/** @internal The native reader's view of a CSV source. */
final class CSVScan extends FileScan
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

    public function __construct(
        private readonly CSVExtractor $extractor,
        Criteria $criteria,
    ) {
        parent::__construct($extractor, $criteria);
    }

    /** @return array{table: !Shape::CsvTable, ...}|null where the file's records are and how they look, or null if only PHP can read it */
    public static function layout(CSVFile $file): ?array
    {
        if ($file->header === [] || $file->dialect->escape !== null) {
            return null;
        }

        return [
            ...self::location($file->path, $file->input, $file->dataOffset, $file->size),
            'table' => [
                'dialect' => [
                    'separator' => ord($file->dialect->separator),
                    'enclosure' => ord($file->dialect->enclosure),
                ],
                'width' => count($file->header),
                'header_line' => $file->headerLine === null ? null : base64_encode($file->headerLine),
                'is_padded' => $file->dialect->isPadded,
                'blank_is_null' => $file->blankIsNull,
                'quoted_empty' => $file->quotedEmpty->value,
            ],
        ];
    }

    /** Why the native reader cannot take this scan, if it cannot. */
    public function refusal(): ?string
    {
        $spellings = $this->extractor->spellings();

        foreach ($this->body->all() as $column) {
            if (!self::readsAlike($column, $spellings[$column->name()] ?? null)) {
                return "the spelling of column \"{$column->name()}\" needs the PHP parser";
            }

            $type = $column->type();

            if (
                !in_array(ColumnKind::of($type)->value, self::NATIVE_KINDS, true)
                || $type instanceof NumericStringType
            ) {
                return "cells of type {$type->toString()} have no native parser";
            }
        }

        return match (true) {
            $this->extractor->options()->escape !== null => 'an escape character needs the PHP parser',
            $this->extractor->divertsCorruptedRecords() => 'withCorruptedRecords() needs the PHP parser',
            $this->extractor->options()->maxRecordBytes < self::LOWEST_RECORD_LIMIT
                => 'a record limit under 16 MiB needs the PHP parser',
            default => null,
        };
    }

    /** @return array{csv: !Shape::CsvExtractor} */
    protected function options(): array
    {
        $options = $this->extractor->options();
        $untyped = $this->extractor->untypedColumns();
        $readings = [];

        foreach ($this->body->all() as $place => $column) {
            $type = $column->type();

            if ($type instanceof DateTimeType && $type->zone()->getName() !== 'UTC') {
                $readings[] = [$place, ['zone' => Zones::of($type)]];
            } elseif (
                $untyped !== null
                && $type instanceof DateTimeType
                && $type !== DateTimeType::partlyAssumedUtc()
            ) {
                $readings[] = [$place, $type === DateTimeType::assumedUtc() ? 'without_offset' : 'with_offset'];
            } elseif ($untyped?->has($column->name()) === true) {
                $readings[] = [$place, ['untyped' => ['is_text_left_out' => $untyped->passesOverText()]]];
            }
        }

        return [
            'csv' => [
                'fields' => NativeType::fields($this->output),
                'readings' => $readings,
                'rules' => [
                    'empty_to_null' => $options->emptyToNull,
                    'null_values' => array_map(base64_encode(...), $options->nullValues),
                    'verbatim' => $options->verbatim,
                    'markers' => $untyped === null ? null : Markers::ALL,
                ],
            ],
        ];
    }

    public function steps(): array
    {
        return $this->criteria->offset === 0 ? [] : [PlainStep::slice($this->criteria->offset)];
    }

    protected function describe(SourceFile $file): string|array
    {
        $described = $this->extractor->describe($file);
        $layout = self::layout($described);

        if ($layout === null || !$this->readsAllAlike($described)) {
            return 'php';
        }

        $this->stream($described->input, $described->dataOffset);
        $cells = array_flip($described->header);
        $origins = array_map(static fn(string $name): array => (
            isset($cells[$name]) ? ['body' => $cells[$name]] : ['constant' => NativeType::constant(null)]
        ), $this->body->names());

        return ['native' => [...$layout, 'columns' => [...$origins, ...$this->constants($file)]]];
    }

    protected function read(SourceFile $file, ?array $range, Backend $backend): Generator
    {
        $described = $this->extractor->describe($file);
        [$start, $end] = $range ?? [$described->dataOffset, $described->size];

        return $this->extractor->readRange($file, $start, $end, $this->body, $backend);
    }

    private function readsAllAlike(CSVFile $file): bool
    {
        foreach ($this->extractor->spellingsIn($file) as $name => $spelling) {
            $column = $this->body->findDefinition((string) $name);

            if ($column !== null && !self::readsAlike($column, $spelling)) {
                return false;
            }
        }

        return true;
    }

    /** Whether the plain values that the engine takes mean the same in this spelling. It declines all the others. */
    private static function readsAlike(Definition $column, ?Spelling $spelling): bool
    {
        return match (true) {
            $spelling instanceof RegionalNumber && $spelling->decimalSeparator !== null => $spelling->decimalSeparator
                === '.',
            $spelling instanceof RegionalNumber, $spelling instanceof UnsettledNumber => ColumnKind::of($column->type())
                === ColumnKind::Integer,
            default => $spelling === null,
        };
    }
}
