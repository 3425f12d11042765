<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Flow\ETL\Adapter\JSON\IO\Values\Typing;
use Flow\ETL\IO\Native\Description\Zones;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/**
 * The native reader's view of the types of a source of JSON lines.
 *
 * @internal
 */
final class JsonScan
{
    /** @return !Shape::JsonReading what a type's description leaves out */
    public static function reading(Type $type, bool $isInferred): array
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

    public static function hasParser(Type $type): bool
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
