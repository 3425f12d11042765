<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Rows;

use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Text\CellText;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * Rows as values for json_encode().
 *
 * @internal
 */
final class JsonRows
{
    /**
     * @param list<Column> $columns
     * @return list<array<array-key, mixed>|object>
     */
    public static function of(Schema $schema, array $columns, int $count): array
    {
        $rows = array_fill(0, max(0, $count), []);

        foreach ($schema->names() as $index => $name) {
            $type = $columns[$index]->type();

            /** @var mixed $physical */
            foreach ($columns[$index]->physicals() as $row => $physical) {
                $rows[$row][$name] = self::value($type, $physical);
            }
        }

        return array_values(array_map(self::members(...), $rows));
    }

    private static function value(Type $type, mixed $physical): mixed
    {
        $type = Types::bare($type);

        if (is_array($physical)) {
            return self::nested($type, $physical);
        }

        return (
            $physical === null
                ? null
                : match (ColumnKind::of($type)) {
                    ColumnKind::Date, ColumnKind::DateTime, ColumnKind::Uuid => CellText::column($type, [$physical])[0],
                    ColumnKind::Binary => base64_encode((string) $physical),
                    ColumnKind::Json => json_decode(
                        (string) $physical,
                        flags: JSON_THROW_ON_ERROR | JSON_BIGINT_AS_STRING,
                    ),
                    default => $physical,
                }
        );
    }

    /**
     * @param array<array-key, mixed> $physical
     * @return array<array-key, mixed>|object
     */
    private static function nested(Type $type, array $physical): array|object
    {
        return match (true) {
            $type instanceof ListType => array_map(static fn(mixed $item): mixed => self::value(
                $type->element(),
                $item,
            ), $physical),
            $type instanceof MapType => self::members(array_map(static fn(mixed $item): mixed => self::value(
                $type->value(),
                $item,
            ), $physical)),
            $type instanceof StructureType => self::members(array_combine(
                array_keys($type->elements()),
                array_map(self::value(...), $type->elements(), $physical),
            )),
            default => $physical,
        };
    }

    /**
     * With no keys, or the keys 0, 1 and so on, an array would be written as a list.
     *
     * @param array<array-key, mixed> $members
     * @return array<array-key, mixed>|object
     */
    private static function members(array $members): array|object
    {
        return array_is_list($members) ? (object) $members : $members;
    }
}
