<?php

declare(strict_types=1);

namespace Flow\Types;

use DateInterval;
use DateTimeInterface;
use DateTimeZone;
use Flow\Types\Type\Check;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\InstanceOfType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\MarkupType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\TimeType;
use Flow\Types\Type\Logical\TimeZoneType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\ArrayType;
use Flow\Types\Type\Native\EnumType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Value\Json;
use Flow\Types\Value\StoredMarkup;
use Flow\Types\Value\Temporal;
use Flow\Types\Value\Uuid;
use UnitEnum;

/**
 * The types of the PHP values that are no scalars, for TypeDetector.
 *
 * @internal
 */
final class CompositeDetector
{
    public static function ofObject(object $value): Type
    {
        return match (true) {
            $value instanceof DateTimeInterface => $value->format('His.uP') === '000000.000000+00:00'
                ? DateType::ofInstants()
                : new DateTimeType(Temporal::zoneName($value)),
            $value instanceof DateInterval => new TimeType(),
            $value instanceof DateTimeZone => new TimeZoneType(),
            $value instanceof Uuid => new UuidType(),
            $value instanceof Json => new JsonType(),
            $value instanceof UnitEnum => new EnumType($value::class),
            $value instanceof StoredMarkup => $value->type,
            default => MarkupType::of($value) ?? new InstanceOfType($value::class),
        };
    }

    /** @param array<array-key, mixed> $value */
    public static function ofArray(array $value): Type
    {
        if ($value === []) {
            return Check::EmptyArray;
        }

        $types = array_map(TypeDetector::detect(...), $value);

        if (array_is_list($types)) {
            $element = self::common($types);

            return $element === null ? new ArrayType() : new ListType($element);
        }

        $named = count(array_filter(array_keys($types), is_string(...)));
        $shared = count((new Types(...array_values($types)))->deduplicate()) === 1 ? current($types) : null;

        if ($named === 0) {
            $shared ??= self::common($types);

            return $shared instanceof Type ? new MapType(new IntegerType(), $shared) : new ArrayType();
        }

        return $shared instanceof Type ? new MapType(new StringType(), $shared) : new StructureType($types);
    }

    /** @param array<array-key, Type> $types */
    private static function common(array $types): ?Type
    {
        $common = null;

        foreach ($types as $type) {
            $common = $common === null ? $type : TypeMerger::common($common, $type);

            if ($common === null) {
                return null;
            }
        }

        return $common;
    }
}
