<?php

declare(strict_types=1);

namespace Flow\Tests\Parquet;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Schema;
use Flow\Parquet\ParquetFile\Schema as ParquetSchema;
use Flow\Parquet\ParquetFile\Schema\Column;
use Flow\Parquet\ParquetFile\Schema\LogicalType;
use Flow\Parquet\ParquetFile\Schema\PhysicalType;
use Flow\Parquet\ParquetFile\Schema\Repetition;
use Flow\Tests\Support\EveryType;
use Flow\Tests\Support\FlowTestCase;
use InvalidArgumentException as SplArgumentException;

use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\ETL\Adapter\Parquet\schema_from_parquet;
use function Flow\ETL\Adapter\Parquet\schema_to_parquet;
use function Flow\ETL\Adapter\Parquet\to_parquet;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\list_schema;
use function Flow\ETL\DSL\schema;
use function Flow\Types\DSL\type_list;
use function Flow\Types\DSL\type_null;
use function Flow\Types\DSL\type_numeric_string;
use function Flow\Types\DSL\type_optional;
use function Flow\Types\DSL\type_string;
use function Flow\Types\DSL\type_structure;

final class SchemaConversionTest extends FlowTestCase
{
    public function test_both_ways_agree_with_a_written_file(): void
    {
        self::requireExtension();
        $schema = EveryType::schema()->add(
            int_schema('7'),
            definition_from_type('digits', type_numeric_string(), true),
            list_schema('nulls', type_list(type_null()), true),
            ...array_map(static fn(int $digits) => decimal_schema("d{$digits}", $digits, 1, true), range(1, 38)),
        );
        $path = $this->path('a.parquet');
        self::flow()
            ->read(from_array([['7' => 1]], $schema))
            ->write(to_parquet($path))
            ->run();
        $parquet = schema_to_parquet($schema);

        self::assertSame(StoredSchema::text($path), $parquet->toString());
        // A file keeps its zones beside its columns.
        self::assertSame(
            self::schemaOf($path)->replace('local', datetime_schema('local', true))->normalize(),
            schema_from_parquet($parquet)->normalize(),
        );
    }

    public function test_types_that_only_other_writers_use_are_read_as_the_reader_does(): void
    {
        self::requireExtension();
        $columns = [
            [[1 => 1], PhysicalType::INT32, null],
            [[1 => 3], PhysicalType::INT96, null],
            [[1 => 4], PhysicalType::FLOAT, null],
            [[1 => 7, 2 => 16], PhysicalType::FIXED_LEN_BYTE_ARRAY, null],
            [[1 => 6, 6 => 4], PhysicalType::BYTE_ARRAY, LogicalType::ENUM],
            [[1 => 1, 6 => 7], PhysicalType::INT32, LogicalType::TIME],
            [[1 => 1, 6 => 13], PhysicalType::INT32, LogicalType::UNSIGNED],
            [[1 => 2, 6 => 14], PhysicalType::INT64, LogicalType::UNSIGNED],
        ];

        foreach ($columns as $index => [$stored, $physical, $logical]) {
            $path = $this->file("{$index}.parquet", HandMade::withSchema([
                [4 => 'root', 5 => 1],
                $stored + [3 => 1, 4 => 'a'],
            ]));

            self::assertSame(
                self::schemaOf($path)->toString(),
                schema_from_parquet(ParquetSchema::with(Column::flat('a', $physical, $logical)))->toString(),
            );
        }
    }

    public function test_a_parquet_schema_can_be_looked_into_without_the_extension(): void
    {
        $schema = schema(
            decimal_schema('price', 12, 2),
            list_schema('tags', type_list(type_optional(type_string())), true),
        );
        $parquet = schema_to_parquet($schema);
        $price = $parquet->get('price');

        self::assertSame([PhysicalType::INT64, LogicalType::DECIMAL, Repetition::REQUIRED, 12, 2], [
            $price->type(),
            $price->logicalType(),
            $price->repetition(),
            $price->precision(),
            $price->scale(),
        ]);
        self::assertSame('optional byte_array element (STRING)', $parquet->get('tags')->children()[0]->toString());
        self::assertTrue($schema->isSame(schema_from_parquet($parquet)));
        self::assertFails(SplArgumentException::class, ['"cost"', 'price, tags'], static fn() => $parquet->get('cost'));
    }

    public function test_what_the_writer_refuses_is_refused(): void
    {
        $schemas = [
            'no columns' => schema(),
            'not UTF-8' => schema(int_schema("\xff")),
            '"a" has a structure without fields' => schema(list_schema('a', type_list(type_structure()))),
        ];

        foreach ($schemas as $message => $schema) {
            self::assertFails(InvalidArgumentException::class, $message, static fn() => schema_to_parquet($schema));
        }
    }

    public function test_what_no_column_type_holds_is_refused(): void
    {
        $bytes = Column::flat('x', PhysicalType::BYTE_ARRAY);
        $convert = static fn(Column $column) => schema_from_parquet(ParquetSchema::with($column));
        $columns = [
            'precision from 1 to 38' => Column::decimal('a', 39, 0),
            'not float' => Column::map('a', Column::flat('key', PhysicalType::DOUBLE), $bytes),
            'two fields named "x"' => Column::struct('a', [$bytes, $bytes]),
        ];

        foreach ($columns as $message => $column) {
            self::assertFails(
                SchemaMismatchException::class,
                ['column "a"', $message],
                static fn() => $convert($column),
            );
        }

        self::assertSame('a: ?map<string, ?binary>', $convert(Column::map('a', $bytes, $bytes))->toString());
    }

    public function test_a_column_that_parquet_does_not_have_cannot_be_built(): void
    {
        self::assertFails(
            SplArgumentException::class,
            'DATE as INT64',
            static fn() => Column::flat('a', PhysicalType::INT64, LogicalType::DATE),
        );
        self::assertFails(
            SplArgumentException::class,
            'Column::decimal()',
            static fn() => Column::flat('a', PhysicalType::INT64, LogicalType::DECIMAL),
        );
        self::assertFails(SplArgumentException::class, '(2, 3)', static fn() => Column::decimal('a', 2, 3));
    }

    private static function schemaOf(string $path): Schema
    {
        return self::flow()->read(from_parquet($path))->schema();
    }
}
