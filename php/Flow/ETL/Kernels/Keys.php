<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * Turns physical values into PHP array keys that are the same exactly when the values are equal.
 *
 * @internal
 */
final class Keys
{
    /**
     * @param list<mixed> $values
     * @return list<int|string|null> null for null
     */
    public static function of(Type $type, array $values): array
    {
        $kind = ColumnKind::of($type);

        if (
            !in_array($kind, [ColumnKind::Float, ColumnKind::Boolean, ColumnKind::Decimal], true)
            && Ordering::exists($type)
        ) {
            /** @var list<int|string|null> */
            return $values;
        }

        $keys = [];

        /** @var scalar|array<array-key, mixed>|null $value */
        foreach ($values as $value) {
            $keys[] = $value === null ? null : self::one($type, $kind, $value);
        }

        return $keys;
    }

    private static function one(Type $type, ColumnKind $kind, mixed $value): int|string
    {
        return match (true) {
            // Adding zero turns -0.0 into 0.0.
            is_float($value) => is_nan($value) ? 'NaN' : pack('d', $value + 0.0),
            is_array($value) => serialize(self::parts(Types::bare($type), $value)),
            is_string($value) => $kind === ColumnKind::Decimal && str_contains($value, '.')
                ? rtrim(rtrim($value, '0'), '.')
                : $value,
            default => (int) $value,
        };
    }

    /**
     * @param array<array-key, mixed> $container
     * @return array<array-key, mixed>
     */
    private static function parts(Type $type, array $container): array
    {
        if ($type instanceof ListType) {
            return self::of($type->element(), array_values($container));
        }

        if ($type instanceof MapType) {
            return [array_keys($container), self::of($type->value(), array_values($container))];
        }

        $parts = [];

        foreach ($type instanceof StructureType ? array_values($type->elements()) : [] as $position => $field) {
            $parts[] = self::of($field, [$container[$position]]);
        }

        return $parts;
    }
}
