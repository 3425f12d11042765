<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Flow\ETL\Adapter\JSON\IO\Records\ReadOptions;
use Flow\ETL\Adapter\JSON\IO\Values\Typing;
use Flow\ETL\IO\Native\Description\Zones;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/**
 * The native reader's view of a JSON source.
 *
 * @internal
 */
final class JsonScan
{
    /**
     * @param ?list<string> $known the only names that a record may have; null if a declared schema drops the others
     * @param Schema $all the source's columns, of which $body has those that are read
     *
     * @return !Shape::JsonExtractor
     */
    public static function options(
        ReadOptions $options,
        ?array $known,
        Schema $all,
        Schema $body,
        Schema $output,
    ): array {
        return [
            'fields' => NativeType::fields($output),
            'readings' => array_map(static fn(Definition $column): array => self::reading(
                $column->type(),
                isInferred: $known !== null,
            ), $body->all()),
            'skipped' => array_values(array_diff($known ?? $all->names(), $body->names())),
            'allows_other_names' => $known === null,
            'max_depth' => $options->maxDepth,
            'longest_record' => $options->maxRecordBytes,
        ];
    }

    public static function refusal(Schema $all, Schema $body): ?string
    {
        foreach ($body->all() as $column) {
            if (!self::hasParser($column->type())) {
                return "values of type {$column->type()->toString()} have no native parser";
            }
        }

        return mb_check_encoding($all->names(), 'UTF-8') ? null : 'a column name is not UTF-8';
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
            default => !in_array(
                ColumnKind::of($type),
                [ColumnKind::Binary, ColumnKind::Enum, ColumnKind::Zone, ColumnKind::Markup],
                true,
            ),
        };
    }
}
