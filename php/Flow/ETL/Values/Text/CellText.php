<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Text;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Types;
use Flow\Types\Value\Floats;
use Flow\Types\Value\Temporal;
use Flow\Types\Value\Uuid;
use JsonException;

/**
 * Physical values as the text that CSV files hold.
 *
 * @internal
 */
final class CellText
{
    /** The shortest digits that read back as the same float, and never as an integer. */
    public static function float(float $value): string
    {
        return Floats::literal($value);
    }

    /**
     * @param list<mixed> $physicals
     * @param string $dateTimeFormat DATE_ATOM also keeps a fraction of a second
     *
     * @return list<?string>
     */
    public static function column(
        Type $type,
        array $physicals,
        string $dateTimeFormat = DATE_ATOM,
        string $dateFormat = 'Y-m-d',
    ): array {
        $type = Types::bare($type);
        $kind = ColumnKind::of($type);
        $texts = [];

        if ($kind === ColumnKind::Date) {
            /** @var array<int, string> $known */
            $known = [];

            /** @var mixed $days */
            foreach ($physicals as $days) {
                $texts[] = is_int($days) ? ($known[$days] ??= Temporal::date($days)->format($dateFormat)) : null;
            }

            return $texts;
        }

        $unchanged = $kind !== ColumnKind::Uuid && $kind !== ColumnKind::DateTime && !$kind->isNested();

        /** @var mixed $physical */
        foreach ($physicals as $physical) {
            $texts[] = match (true) {
                $physical === null => null,
                $unchanged && (is_string($physical) || is_int($physical)) => (string) $physical,
                is_float($physical) => self::float($physical),
                is_bool($physical) => $physical ? 'true' : 'false',
                is_array($physical) => self::nested($type, $physical, $dateTimeFormat, $dateFormat),
                default => (string) self::plain($type, $physical, $dateTimeFormat, $dateFormat),
            };
        }

        return $texts;
    }

    /** @param array<array-key, mixed> $physical */
    private static function nested(Type $type, array $physical, string $dateTimeFormat, string $dateFormat): string
    {
        try {
            return self::json($type, $physical, $dateTimeFormat, $dateFormat);
        } catch (JsonException $cause) {
            throw new RuntimeException(
                "A value of {$type->toString()} cannot be written as JSON text: {$cause->getMessage()}.",
                0,
                $cause,
            );
        }
    }

    /**
     * Given the whole value, json_encode() would round floats to serialize_precision and the numbers inside json
     * to floats, and would drop keys that start with a zero byte.
     */
    private static function json(Type $type, mixed $physical, string $dateTimeFormat, string $dateFormat): string
    {
        $type = Types::bare($type);

        if (!is_array($physical)) {
            return match (true) {
                is_string($physical) && $type instanceof JsonType => $physical,
                is_float($physical) && is_finite($physical) => self::float($physical),
                default => json_encode(
                    self::plain($type, $physical, $dateTimeFormat, $dateFormat),
                    JSON_THROW_ON_ERROR,
                ),
            };
        }

        $fields = $type instanceof StructureType ? $type->elements() : [];
        $members = [];

        /** @var mixed $item */
        foreach ($fields === [] ? $physical : array_combine(array_keys($fields), $physical) as $key => $item) {
            $of = match (true) {
                $type instanceof ListType => $type->element(),
                $type instanceof MapType => $type->value(),
                default => $fields[$key],
            };
            $name = $type instanceof ListType ? '' : json_encode((string) $key, JSON_THROW_ON_ERROR) . ':';
            $members[] = $name . self::json($of, $item, $dateTimeFormat, $dateFormat);
        }

        return $type instanceof ListType ? '[' . implode(',', $members) . ']' : '{' . implode(',', $members) . '}';
    }

    /** Text for a date, a datetime or a uuid, and any other value as it is. */
    private static function plain(Type $type, mixed $physical, string $dateTimeFormat, string $dateFormat): mixed
    {
        return match (true) {
            is_int($physical) && $type instanceof DateTimeType => $dateTimeFormat === DATE_ATOM
                ? Temporal::text(Temporal::dateTime($physical, $type->zone()))
                : Temporal::dateTime($physical, $type->zone())->format($dateTimeFormat),
            is_int($physical) && $type instanceof DateType => Temporal::date($physical)->format($dateFormat),
            is_string($physical) && $type instanceof UuidType => Uuid::fromBytes($physical)->toString(),
            default => $physical,
        };
    }
}
