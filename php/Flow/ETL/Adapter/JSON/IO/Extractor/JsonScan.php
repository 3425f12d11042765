<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Flow\ETL\Adapter\JSON\IO\Values\Typing;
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
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use Generator;

/**
 * The native reader's view of a source of JSON lines.
 *
 * @internal
 */
final class JsonScan extends FileScan
{
    public function __construct(
        private readonly JsonLinesExtractor $extractor,
        Criteria $criteria,
    ) {
        parent::__construct($extractor, $criteria);
    }

    /** Why the native reader cannot take this scan, if it cannot. */
    public function refusal(): ?string
    {
        foreach ($this->body->all() as $column) {
            if (!self::hasParser($column->type())) {
                return "values of type {$column->type()->toString()} have no native parser";
            }
        }

        return match (true) {
            $this->extractor->options()->pointer !== null => 'a pointer needs the PHP parser',
            $this->extractor->divertsCorruptedRecords() => 'withCorruptedRecords() needs the PHP parser',
            !mb_check_encoding($this->extractor->schema()->names(), 'UTF-8') => 'a column name is not UTF-8',
            default => null,
        };
    }

    /** @return array{json: !Shape::JsonExtractor} */
    protected function options(): array
    {
        $known = $this->extractor->knownKeys();

        return ['json' => [
            'fields' => NativeType::fields($this->output),
            'readings' => array_map(static fn(Definition $column): array => self::reading(
                $column->type(),
                isInferred: $known !== null,
            ), $this->body->all()),
            'skipped' => array_values(array_diff($known ?? $this->extractor->schema()->names(), $this->body->names())),
            'allows_other_names' => $known === null,
            'max_depth' => $this->extractor->options()->maxDepth,
            'longest_record' => $this->extractor->options()->maxRecordBytes,
        ]];
    }

    public function steps(): array
    {
        return $this->criteria->offset === 0 ? [] : [PlainStep::slice($this->criteria->offset)];
    }

    protected function describe(SourceFile $file): string|array
    {
        $input = $this->extractor->input($file);

        if ($this->extractor->isDocument($input)) {
            return 'php';
        }

        $this->stream($input, 0);

        return [
            'native' => [
                ...self::location($file->path, $input, 0, $input->isPlainFile() ? $input->size() : PHP_INT_MAX),
                'columns' => [...array_fill(0, count($this->body), ['body' => null]), ...$this->constants($file)],
            ],
        ];
    }

    protected function read(SourceFile $file, ?array $range, Backend $backend): Generator
    {
        return $this->extractor->readRange($file, $range[0] ?? 0, $range[1] ?? PHP_INT_MAX, $this->body, $backend);
    }

    /** @return !Shape::JsonReading what a type's description leaves out */
    private static function reading(Type $type, bool $isInferred): array
    {
        $type = Types::bare($type);
        $inner = match (true) {
            $type instanceof ListType => [$type->element()],
            $type instanceof MapType => [$type->value()],
            $type instanceof StructureType => array_values($type->elements()),
            default => [],
        };

        return [
            'zone' => Zones::of($type),
            'only_strings' => $isInferred && $type === Typing::onlyStrings(),
            'inner' => array_map(static fn(Type $each): array => self::reading($each, $isInferred), $inner),
        ];
    }

    private static function hasParser(Type $type): bool
    {
        $type = Types::bare($type);

        return match (true) {
            $type instanceof ListType => self::hasParser($type->element()),
            $type instanceof MapType => $type->key() instanceof StringType && self::hasParser($type->value()),
            $type instanceof StructureType => array_filter(
                $type->elements(),
                self::hasParser(...),
            ) === $type->elements(),
            default => !in_array(ColumnKind::of($type), [ColumnKind::Binary, ColumnKind::Enum, ColumnKind::Zone], true),
        };
    }
}
