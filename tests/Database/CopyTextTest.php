<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Flow\ETL\Adapter\PostgreSql\IO\CopyText;
use Flow\ETL\Values\Schema\Definition;
use Flow\Tests\Support\FlowTestCase;
use Flow\Types\Type;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_binary;
use function Flow\Types\DSL\type_boolean;
use function Flow\Types\DSL\type_date;
use function Flow\Types\DSL\type_datetime;
use function Flow\Types\DSL\type_decimal;
use function Flow\Types\DSL\type_float;
use function Flow\Types\DSL\type_integer;
use function Flow\Types\DSL\type_json;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_time;
use function Flow\Types\DSL\type_uuid;

final class CopyTextTest extends FlowTestCase
{
    public static function cells(): array
    {
        return [
            'integer' => [type_integer(), [PHP_INT_MIN], ['-9223372036854775808']],
            'float' => [type_float(), [1.0, 1e25, -0.0, NAN, -INF], ['1.0', '1.0e+25', '-0.0', 'NAN', '-INF']],
            'boolean' => [type_boolean(), [true, false], ['true', 'false']],
            'string' => [type_string(), ['', '\N', "\t\n\r\0\xff"], ['', '\\\\N', '\t\n\r\000' . "\xff"]],
            'binary' => [type_binary(), ['', "\0\xff"], ['\\\\x', '\\\\x00ff']],
            'date' => [type_date(), ['0001-01-01', '2024-02-29'], ['0001-01-01', '2024-02-29']],
            'date before Christ' => [type_date(), ['0000-12-31'], ['0001-12-31 BC']],
            'datetime' => [
                type_datetime('Asia/Tokyo'),
                ['2024-01-01T00:00:00+09:00', '1969-12-31T23:59:59.5Z'],
                ['2023-12-31 15:00:00+00', '1969-12-31 23:59:59.500000+00'],
            ],
            'time' => [type_time(), ['01:02:03', '-100:00:00.000001'], ['01:02:03', '-100:00:00.000001']],
            'decimal' => [type_decimal(5, 2), ['-0.5'], ['-0.50']],
            'uuid' => [type_uuid(), ['0B7E6F9C-3A52-4D1E-8F00-123456789ABC'], ['0b7e6f9c-3a52-4d1e-8f00-123456789abc']],
            'json' => [type_json(), ["[\n\"\\n\"]"], ['[\n"\\\\n"]']],
            'list' => [type_list(type_string()), [['"']], ['["\\\\""]']],
        ];
    }

    /** @dataProvider cells */
    #[DataProvider('cells')]
    public function test_cells(Type $type, array $values, array $texts): void
    {
        $records = array_map(static fn($value) => ['a' => $value, 'b' => $value], [...$values, null]);
        $source = from_array($records)->withSchema(schema(
            new Definition('a', $type, true),
            new Definition('b', $type, true),
        ));

        self::assertSame(
            implode('', array_map(static fn($text) => "{$text}\t{$text}\n", [...$texts, '\N'])),
            CopyText::render(self::flow()->read($source)->fetch()),
        );
    }
}
