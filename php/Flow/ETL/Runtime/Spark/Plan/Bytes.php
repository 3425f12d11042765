<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Flow\ETL\Runtime\Spark\Sql\SqlTypes;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * Our text is any bytes and Arrow's is UTF-8, so text travels as binary, both ways and at any depth.
 *
 * @internal
 */
final class Bytes
{
    /** @return ?Type null if it holds no text */
    public static function type(Type $type): ?Type
    {
        $bare = Types::bare($type);
        $fields = $bare instanceof StructureType ? array_filter(array_map(self::type(...), $bare->elements())) : [];
        $element = $bare instanceof ListType ? self::type($bare->element()) : null;
        $binary = match (true) {
            $element !== null => new ListType($element),
            $bare instanceof StructureType && $fields !== [] => new StructureType(array_replace(
                $bare->elements(),
                $fields,
            )),
            default => ColumnKind::of($bare) === ColumnKind::String ? new BinaryType() : null,
        };

        return $binary !== null && Types::isNullable($type) ? Types::optional($binary) : $binary;
    }

    public static function ofText(string $sql, Type $type): string
    {
        $binary = self::type($type);

        return $binary === null ? $sql : "CAST({$sql} AS " . SqlTypes::of($binary) . ')';
    }

    public static function toText(string $sql, Type $type): string
    {
        $own = SqlTypes::of($type);

        return self::type($type) === null ? $sql : "CAST({$sql} AS {$own})";
    }
}
