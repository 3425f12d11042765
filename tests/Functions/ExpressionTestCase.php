<?php

declare(strict_types=1);

namespace Flow\Tests\Functions;

use DateTimeImmutable;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Tests\Support\FlowTestCase;

use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_uuid;

abstract class ExpressionTestCase extends FlowTestCase
{
    /** One row with a column of most types, so that operands are columns and are not folded away. */
    protected static function sample(): DataFrame
    {
        $columns = [
            'int' => [type_integer(), 7],
            'max' => [type_integer(), PHP_INT_MAX],
            'none' => [type_optional(type_integer()), null],
            'float' => [type_float(), 2.5],
            'nan' => [type_float(), NAN],
            'text' => [type_string(), 'abc'],
            'digits' => [type_string(), '10'],
            'yes' => [type_boolean(), true],
            'no' => [type_boolean(), false],
            'maybe' => [type_optional(type_boolean()), null],
            'price' => [type_decimal(10, 2), '19.90'],
            'huge' => [type_decimal(38, 0), str_repeat('9', 38)],
            'day' => [type_date(), new DateTimeImmutable('2024-03-01 UTC')],
            'moment' => [type_datetime('Asia/Tokyo'), new DateTimeImmutable('2024-03-01 20:00 UTC')],
            'list' => [type_list(type_integer()), [1, 7]],
            'uuid' => [type_uuid(), '00000000-0000-4000-8000-000000000001'],
        ];
        $schema = schema(...array_map(
            static fn($name, $column) => definition_from_type($name, $column[0]),
            array_keys($columns),
            $columns,
        ));

        return self::flow()->read(from_array([array_map(static fn($column) => $column[1], $columns)], $schema));
    }

    protected static function valueOf(ScalarFunction $function): mixed
    {
        return self::sample()->withColumn('result', $function)->fetch()->reduceToArray('result')[0];
    }

    protected static function typeOf(ScalarFunction $function): string
    {
        $definition = self::sample()->withColumn('result', $function)->schema()->get('result');

        return ($definition->isNullable() ? '?' : '') . $definition->type()->toString();
    }
}
