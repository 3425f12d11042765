<?php

declare(strict_types=1);

namespace Flow\Tests\CSV;

use DateInterval;
use DateTimeImmutable;
use DateTimeZone;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\Types\DSL as T;
use Flow\Types\Type;
use Flow\Types\Value\Json;
use Flow\Types\Value\Uuid;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\CSV\to_csv;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\schema;

final class DeclaredTypesTest extends CSVTestCase
{
    public static function values(): array
    {
        return [
            'integer' => [T\type_integer(), [0, PHP_INT_MIN, PHP_INT_MAX]],
            'float' => [T\type_float(), [0.1 + 0.2, -0.0, 1e25, 5e-324, 1e16]],
            'boolean' => [T\type_boolean(), [true, false]],
            'string' => [T\type_string(), ['007', ' a ', "\"\r\n,\\"]],
            'binary' => [T\type_binary(), ["\0\x7F\n"]],
            'date' => [T\type_date(), [new DateTimeImmutable('1958-11-02Z'), new DateTimeImmutable('-0044-03-15Z')]],
            'datetime' => [T\type_datetime('Europe/Warsaw'), [new DateTimeImmutable('2024-10-27T00:30:00Z')]],
            'time' => [T\type_time(), [new DateInterval('PT26H3M4S')]],
            'zone' => [T\type_time_zone(), [new DateTimeZone('Asia/Tokyo'), new DateTimeZone('+02:00')]],
            'uuid' => [T\type_uuid(), [new Uuid('0190f3a2-7b1c-7d4e-8f00-1234567890ab')]],
            'json' => [T\type_json(), [new Json('{"a":[1.0,{}],"b":"ż/"}'), new Json('[]')]],
            'enum' => [T\type_enum(SaveMode::class), SaveMode::cases()],
            'decimal' => [T\type_decimal(38, 2), ['-0.10', '123456789012345678901234567890123456.78']],
        ];
    }

    /** @dataProvider values */
    #[DataProvider('values')]
    public function test_what_is_written_reads_back_alone_and_inside_containers(Type $type, array $values): void
    {
        $schema = schema(
            definition_from_type('value', $type, true),
            definition_from_type('list', T\type_list(T\type_optional($type)), true),
            definition_from_type('map', T\type_map(T\type_integer(), $type), true),
            definition_from_type('structure', T\type_structure(['0' => T\type_list($type), 'b' => $type]), true),
        );
        $rows = [['value' => null, 'list' => null, 'map' => null, 'structure' => null]];

        foreach ($values as $value) {
            $rows[] = [
                'value' => $value,
                'list' => [$value, null],
                'map' => [$value],
                'structure' => [[], 'b' => $value],
            ];
        }

        self::flow()
            ->read(from_array($rows, $schema))
            ->write(to_csv($this->path('out.csv')))
            ->run();

        self::assertSame(
            var_export(self::rows(from_array($rows, $schema)), true),
            var_export(self::rows(from_csv($this->path('out.csv'), schema: $schema)), true),
        );
    }

    public function test_values_that_json_lacks_read_back_outside_containers(): void
    {
        $schema = schema(definition_from_type('f', T\type_float()), definition_from_type('b', T\type_binary()));
        $rows = [['f' => NAN, 'b' => "\xFF"], ['f' => INF, 'b' => ''], ['f' => -INF, 'b' => "\0"]];

        self::flow()
            ->read(from_array($rows, $schema))
            ->write(to_csv($this->path('out.csv')))
            ->run();

        self::assertSame(serialize($rows), serialize(self::rows(from_csv($this->path('out.csv'), schema: $schema))));
    }

    public static function looseSpellings(): array
    {
        return [
            [T\type_integer(), '-007', -7],
            [T\type_integer(), '+5.00', 5],
            [T\type_float(), '+01.5', 1.5],
            [T\type_boolean(), 'Yes', true],
            [T\type_decimal(5, 2), ' 1.5 ', '1.50'],
            [T\type_date(), '2024-03-01 00:00:00', '2024-03-01 00:00:00.000000'],
            [T\type_datetime(), '2024-03-01 10:00:00.123456789', '2024-03-01 10:00:00.123456'],
            [T\type_string(), '""', ''],
        ];
    }

    /** @dataProvider looseSpellings */
    #[DataProvider('looseSpellings')]
    public function test_a_declared_type_admits_looser_spellings(Type $type, string $cell, mixed $value): void
    {
        self::assertSame(
            [['v' => $value]],
            self::rows($this->csv("v\n{$cell}\n")->withSchema(schema(definition_from_type('v', $type)))),
        );
    }

    public static function misfits(): array
    {
        return [
            [T\type_integer(), '1.5'],
            [T\type_integer(), '9223372036854775808'],
            [T\type_integer(), '""'],
            [T\type_float(), '9007199254740993'],
            [T\type_float(), '"1,500"'],
            [T\type_boolean(), '2'],
            [T\type_decimal(5, 2), '1.005'],
            [T\type_decimal(5, 2), '1000'],
            [T\type_date(), '2024-03-01 10:00:00'],
            [T\type_date(), '01/02/2024'],
            [T\type_datetime(), 'tomorrow'],
            [T\type_list(T\type_integer()), '[1.5]'],
            [T\type_list(T\type_integer()), '[null]'],
            [T\type_list(T\type_integer()), '{}'],
            [T\type_structure(['a' => T\type_integer()]), '{}'],
        ];
    }

    /** @dataProvider misfits */
    #[DataProvider('misfits')]
    public function test_a_cell_is_never_bent_to_fit(Type $type, string $cell): void
    {
        $source = $this->csv("v\n{$cell}\n")->withSchema(schema(definition_from_type('v', $type)));

        self::assertFails(
            CorruptedRecordException::class,
            ['line 2', 'column "v"'],
            static fn() => self::rows($source),
        );
    }
}
