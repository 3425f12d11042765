<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Support;

use DateTimeImmutable;
use Flow\ETL\IO\Extractor;

use function Flow\ETL\DSL\binary_schema;
use function Flow\ETL\DSL\bool_schema;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\list_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;

/** Awkward values of each type that Spark reads and writes, with names that make awkward directories. */
final class EveryType
{
    public static function source(): Extractor
    {
        $names = [
            'z',
            null,
            '',
            ' ',
            'a+b',
            'é',
            '100%',
            'a/b=c',
            '${x}\'"',
            '__HIVE_DEFAULT_PARTITION__',
            str_repeat('a b', 45),
        ];
        $rows = [];

        foreach ([...$names, ...$names] as $id => $name) {
            $pick = static fn(mixed ...$values): mixed => $values[$id % count($values)];
            $rows[] = [
                'id' => -$id,
                'name' => $name,
                'never null' => $pick(PHP_INT_MAX, PHP_INT_MIN, 0),
                'text' => $pick('', " a\n", '😀'),
                'float' => $pick(0.1, -0.0, NAN, INF, null),
                'flag' => $pick(true, false, null),
                'bytes' => $pick("\xFF\x00", '', null),
                'price' => $pick('-0.01', '12345.60', null),
                'wide' => $pick('0.0000000001', '-1234567890123456789012345678.0000000000'),
                'day' => $pick(new DateTimeImmutable('1500-03-01'), new DateTimeImmutable('2024-02-29'), null),
                'at' => $pick(
                    new DateTimeImmutable('1200-01-01 01:02:03.000004Z'),
                    new DateTimeImmutable('2024-03-31 02:30Z'),
                    null,
                ),
                'numbers' => $pick([], [1, 2], null),
                'words' => $pick([null, 'a'], []),
            ];
        }

        return from_array($rows, schema(
            int_schema('id'),
            str_schema('name', true),
            int_schema('never null', true),
            str_schema('text'),
            float_schema('float', true),
            bool_schema('flag', true),
            binary_schema('bytes', true),
            decimal_schema('price', 7, 2, true),
            decimal_schema('wide', 38, 10),
            date_schema('day', true),
            datetime_schema('at', true),
            list_schema('numbers', type_list(type_integer()), true),
            list_schema('words', type_list(type_optional(type_string()))),
        ));
    }
}
