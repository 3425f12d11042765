<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Values\Column\NativeType;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/**
 * Describes a value that is the same in every row.
 *
 * @internal
 */
final class LiteralEncoder
{
    /** @return !Shape::Expr */
    public static function constant(int|string $value): array
    {
        return self::encode(is_int($value) ? new IntegerType() : new StringType(), $value);
    }

    /** @return !Shape::Expr */
    public static function encode(Type $type, mixed $physical): array
    {
        if (is_array($physical)) {
            throw new NoKernel("a literal of type {$type->toString()} has no native form");
        }

        return ['literal' => ['value' => NativeType::constant($physical), 'type' => NativeType::describe($type)]];
    }
}
