<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use DateTimeImmutable;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Values\Schema;

use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;
use function Flow\Types\DSL\type_time;
use function Flow\Types\DSL\type_uuid;

/** A column of each common type, with values that no kernel, reader or writer may decline. */
final class OrdinaryValues
{
    /** @return array<string, list<mixed>> by name: the type, and then two values */
    public static function columns(): array
    {
        $at = static fn(string $text) => new DateTimeImmutable("{$text} UTC");

        return [
            'integer' => [type_integer(), 42, -7],
            'float' => [type_float(), 12.75, -0.5],
            'decimal' => [type_decimal(10, 2), '19.99', '-3.50'],
            'boolean' => [type_boolean(), true, false],
            'string' => [type_string(), 'Ann, "the first"', 'Kraków'],
            'date' => [type_date(), $at('2024-02-29'), $at('1999-12-31')],
            'datetime' => [type_datetime(), $at('2024-02-29 12:30:05'), $at('1999-12-31 23:59:59.25')],
            'local' => [type_datetime('Europe/Warsaw'), $at('2024-07-01 08:00'), $at('2024-01-15 17:45:10')],
            'time' => [type_time(), '08:30:00', '23:59:59'],
            'uuid' => [type_uuid(), '0191f6a2-7b1c-7d3e-9f40-5a6b7c8d9e0f', '6ba7b810-9dad-41d1-80b4-00c04fd430c8'],
            'json' => [type_json(), '{"a":1}', '{"a":2}'],
            'list' => [type_list(type_integer()), [1, 2], [3]],
            'map' => [type_map(type_string(), type_float()), ['a' => 1.5], ['a' => 2.5]],
            'structure' => [type_structure(['sku' => type_string()]), ['sku' => 'a'], ['sku' => 'b']],
            'whole' => [type_string(), '12', '-7'],
            'fraction' => [type_string(), '12.50', '-0.25'],
            'flag' => [type_string(), 'true', 'false'],
            'day' => [type_string(), '2024-02-29', '1999-12-31'],
            'moment' => [type_string(), '2024-02-29T12:30:05Z', '1999-12-31T23:59:59+01:00'],
        ];
    }

    public static function schema(array $without = []): Schema
    {
        $columns = array_diff_key(self::columns(), array_flip($without));

        return schema(...array_map(static fn(string $name) => definition_from_type(
            $name,
            $columns[$name][0],
            true,
        ), array_keys($columns)));
    }

    /** Two rows of values and one of nulls. */
    public static function source(array $without = []): Extractor
    {
        $columns = array_diff_key(self::columns(), array_flip($without));
        $row = static fn(int $place): array => array_map(static fn(array $column) => $column[$place] ?? null, $columns);

        return from_array(array_map($row, [1, 2, 3]))->withSchema(self::schema($without));
    }
}
