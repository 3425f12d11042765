<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;
use Flow\Types\Value\Preview;

/**
 * The schemas that Parquet and Arrow cannot hold.
 *
 * @internal
 */
final class Unwritable
{
    /** Why no such file can have these columns, and the way out. */
    public static function reason(Schema $schema): ?string
    {
        foreach ($schema->all() as $column) {
            if (!mb_check_encoding($column->name() . $column->type()->toString(), 'UTF-8')) {
                return (
                    'the name of column '
                    . Preview::of($column->name())
                    . ', or of a field in it, is not UTF-8. Rename it'
                );
            }

            if (self::hasEmptyStructure($column->type())) {
                return "column \"{$column->name()}\" has a structure without fields. Cast it to json, or drop it";
            }
        }

        return $schema->count() === 0 ? 'there are no columns. Select some' : null;
    }

    private static function hasEmptyStructure(Type $type): bool
    {
        $type = Types::bare($type);

        return match (true) {
            $type instanceof ListType => self::hasEmptyStructure($type->element()),
            $type instanceof MapType => self::hasEmptyStructure($type->value()),
            $type instanceof StructureType => $type->elements() === []
                || array_filter($type->elements(), self::hasEmptyStructure(...)) !== [],
            default => false,
        };
    }
}
