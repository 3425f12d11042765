<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use DateInterval;
use DateTimeImmutable;
use DateTimeZone;
use Flow\ETL\Operators\Transformer\AddRowIndex\StartFrom;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\SortOrder;
use Flow\Types\Type;
use Flow\Types\Types;

use function Flow\ETL\DSL\definition_from_type;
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

/** Values from small pools, so that keys repeat and conditions match, with each type's awkward ones among them. */
final class RandomValues
{
    public function __construct(
        private readonly Dice $dice,
        private readonly bool $extreme,
    ) {}

    /** @return array<string, Type> the types that survive CSV */
    public static function flatTypes(): array
    {
        return [
            'int' => type_integer(),
            'float' => type_float(),
            'text' => type_string(),
            'bool' => type_boolean(),
            'day' => type_date(),
            'moment' => type_datetime(),
            'local' => type_datetime('Europe/Warsaw'),
            'price' => type_decimal(10, 2),
            'wide' => type_decimal(38, 4),
            'uuid' => type_uuid(),
        ];
    }

    /** @return array<string, Type> */
    public static function allTypes(): array
    {
        return self::flatTypes()
        + [
            'bytes' => type_binary(),
            'time' => type_time(),
            'zone' => type_time_zone(),
            'json' => type_json(),
            'enum' => type_enum(SortOrder::class),
            'code' => type_enum(StartFrom::class),
            'list' => type_list(type_optional(type_float())),
            'map' => type_map(type_string(), type_integer()),
            'record' => type_structure(['id' => type_integer(), 'tags' => type_list(type_string())]),
            'records' => type_list(type_structure(['id' => type_integer(), 'name' => type_string()])),
            'nothing' => type_null(),
        ];
    }

    /** @param array<string, Type> $types */
    public static function nullableSchema(array $types): Schema
    {
        return schema(...array_map(static fn($name) => definition_from_type(
            $name,
            $types[$name],
            true,
        ), array_keys($types)));
    }

    /** @return list<string> */
    public static function partitionColumns(Schema $schema): array
    {
        return array_values(array_filter($schema->names(), static fn($name) => in_array(
            ColumnKind::of($schema->get($name)->type()),
            [ColumnKind::Integer, ColumnKind::String, ColumnKind::Boolean, ColumnKind::Date, ColumnKind::DateTime],
            true,
        )));
    }

    /** @return list<array> */
    public function rows(Schema $schema, int $count): array
    {
        $types = array_map(static fn($column) => $column->isNullable()
            ? Types::optional($column->type())
            : $column->type(), $schema->definitions());

        return array_map(fn() => array_map($this->nullable(...), $types), array_fill(0, $count, null));
    }

    public function of(Type $type): mixed
    {
        $dice = $this->dice;
        $odd = $this->extreme && $dice->chance(12);

        return match (ColumnKind::of($type)) {
            ColumnKind::Integer => $odd
                ? $dice->pick([PHP_INT_MAX, PHP_INT_MIN, 2 ** 53 + 1, -2 ** 31, 2 ** 32])
                : $dice->between(-3, 9),
            // Finite floats stay within a narrow range, where sums do not depend on the order of addition.
            ColumnKind::Float => $odd
                ? $dice->pick([NAN, INF, -INF, -0.0, 0.0, 1.0e-5, 1.0e9])
                : $dice->between(-40, 90) / $dice->pick([1.0, 4.0, 10.0]),
            ColumnKind::String, ColumnKind::Binary => $odd
                ? $dice->pick([
                    '',
                    ' ',
                    "\xff\xfe",
                    'say "hi"',
                    "two\nlines",
                    "cr\r\nlf",
                    'a,b',
                    'żółć',
                    "nul\0",
                    '7',
                    '07',
                    '1e1',
                    str_repeat('long ', 30),
                ])
                : $dice->pick(['a', 'ab', 'b', 'B', 'PL', 'a value of more than twelve bytes']),
            ColumnKind::Boolean => $dice->chance(50),
            ColumnKind::Date => new DateTimeImmutable(
                $dice->pick(
                    $odd ? ['0001-01-01', '1969-12-31', '9999-12-31'] : ['2024-02-28', '2024-02-29', '2024-03-31'],
                )
                    . ' UTC',
            ),
            ColumnKind::DateTime => new DateTimeImmutable($dice->pick(
                $odd
                    ? [
                        '1969-12-31 23:59:59.999999 UTC',
                        '2024-10-27 00:30 UTC',
                        '2024-10-27 01:30 UTC',
                        '2100-07-01 12:00 UTC',
                    ]
                    : ['2024-02-29 00:00 UTC', '2024-02-28 23:30 -02:00', '2024-03-31 03:00:00.25 Europe/Warsaw'],
            )),
            ColumnKind::Decimal => $odd
                ? $dice->pick(['', '-']) . str_repeat('9', $type->precision - $type->scale)
                : $type->cast($dice->between(-300, 900) / 100),
            ColumnKind::Uuid => $type->cast(
                $dice->pick(['0', '7', 'f']) . '0000000-0000-4000-8000-00000000000' . $dice->between(0, 1),
            ),
            ColumnKind::Time => new DateInterval('PT' . $dice->between(0, 3) . 'H5S'),
            ColumnKind::Zone => new DateTimeZone($dice->pick(['UTC', 'Asia/Tokyo', '+05:30'])),
            ColumnKind::Json => $type->cast($dice->pick(['[]', '{"a":1}', '[1,"x"]'])),
            ColumnKind::Markup => $type->cast($dice->pick(['<b/>', '<p lang="en">1</p>'])),
            ColumnKind::Enum => $dice->pick($type->class::cases()),
            ColumnKind::List => array_map(
                fn() => $this->nullable($type->element()),
                array_fill(0, $dice->between(0, 2), null),
            ),
            ColumnKind::Map => $dice->chance(20) ? [] : [$dice->pick(['x', 'y']) => $this->of($type->value())],
            ColumnKind::Structure => array_map($this->nullable(...), $type->elements()),
            ColumnKind::Null => null,
        };
    }

    public function nullable(Type $type): mixed
    {
        return Types::isNullable($type) && $this->dice->chance(15) ? null : $this->of(Types::bare($type));
    }
}
