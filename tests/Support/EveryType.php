<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use DateInterval;
use DateTimeImmutable;
use DateTimeZone;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\SortOrder;

use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_binary;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_enum;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_map;
use function Flow\Types\DSL\type_null;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;
use function Flow\Types\DSL\type_time;
use function Flow\Types\DSL\type_time_zone;
use function Flow\Types\DSL\type_uuid;

/** A column of each type, with its extreme values and a row of nulls. The golden Floe file holds these: do not change them. */
final class EveryType
{
    public static function schema(): Schema
    {
        $columns = self::columns();

        return schema(...array_map(static fn(string $name) => definition_from_type(
            $name,
            $columns[$name][0],
            true,
        ), array_keys($columns)));
    }

    /** @param bool $finite leaves out NaN and the infinities */
    public static function rows(bool $finite = false): array
    {
        $rows = [];

        foreach ([1, 2, 3, 4] as $index) {
            $row = array_map(static fn(array $column) => $column[$index] ?? null, self::columns());
            $rows[] = $finite ? ['odd_float' => null] + $row : $row;
        }

        return $rows;
    }

    /** The rows of a source in a form that `===` compares exactly, zones and the sign of zero included. */
    public static function exactly(DataFrame $frame): array
    {
        $rows = $frame->withColumn('json', ref('json')->cast(type_string()))->fetch()->toArray();
        array_walk_recursive($rows, static function (mixed &$value): void {
            $value = is_object($value) || is_float($value) ? serialize($value) : $value;
        });

        return $rows;
    }

    private static function columns(): array
    {
        $at = static fn(string $text) => new DateTimeImmutable($text);
        $nines = str_repeat('9', 34) . '.9999';
        $line = type_structure([
            'sku' => type_string(),
            'on' => type_optional(type_date()),
            'cost' => type_decimal(5, 2),
        ]);

        return [
            'integer' => [type_integer(), PHP_INT_MIN, PHP_INT_MAX, 0],
            'float' => [type_float(), 0.1 + 0.2, -0.0, 9.007_199_254_740_993e16],
            'far_float' => [type_float(), 5.0e-324, PHP_FLOAT_MAX, 1.0],
            'odd_float' => [type_float(), NAN, INF, -INF],
            'boolean' => [type_boolean(), true, false, true],
            'string' => [type_string(), '', "żółć \"/\\\n\0😀", '12'],
            'binary' => [type_binary(), "\xFF\0\xFE", '', 'plain'],
            'date' => [type_date(), $at('0001-01-01 UTC'), $at('1969-12-31 UTC'), $at('9999-12-31 UTC')],
            'datetime' => [type_datetime(), $at('1969-12-31 23:59:59.999999 UTC'), $at('2024-02-29 12:00 UTC')],
            'local' => [
                type_datetime('America/New_York'),
                $at('1880-01-01 12:00 UTC'),
                $at('2024-11-03 06:30:00.25 UTC'),
            ],
            'time' => [type_time(), new DateInterval('PT0S'), new DateInterval('PT25H1S')],
            'zone' => [
                type_time_zone(),
                new DateTimeZone('UTC'),
                new DateTimeZone('Asia/Tokyo'),
                new DateTimeZone('-03:30'),
            ],
            'uuid' => [type_uuid(), '00000000-0000-4000-8000-000000000000', 'ffffffff-ffff-4fff-bfff-ffffffffffff'],
            'json' => [type_json(), '{"a": 12345678901234567890.10, "b": {}}', '[]', '"text"'],
            'enum' => [type_enum(SortOrder::class), ...SortOrder::cases()],
            'price' => [type_decimal(10, 2), '-0.05', '0.00', '99999999.99'],
            'wide' => [type_decimal(38, 4), $nines, "-{$nines}", '-922337203685477.5809'],
            'whole' => [type_decimal(20, 0), '18446744073709551616', '-18446744073709551616', '9223372036854775808'],
            'list' => [type_list(type_optional(type_float())), [], [1.0, null], [null]],
            'lists' => [type_list(type_list(type_boolean())), [[], [true]], [array_fill(0, 9, false)]],
            'map' => [type_map(type_string(), type_integer()), [], ['0' => 1, '1' => 2], ['' => 3, "\0" => 4]],
            'by_id' => [type_map(type_integer(), type_optional(type_string())), [0 => 'a', 1 => null], [-7 => 'b']],
            'structure' => [
                type_structure(['id' => type_integer(), 'lines' => type_list($line)]),
                ['id' => 1, 'lines' => []],
                ['id' => 2, 'lines' => [['sku' => 'a', 'on' => null, 'cost' => '1.50']]],
            ],
            'nothing' => [type_null()],
        ];
    }
}
