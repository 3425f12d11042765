<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Doctrine\DBAL\Types\SmallIntType;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Types\Type\Native\BooleanType;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Doctrine\table_schema_to_flow_schema;
use function Flow\ETL\Adapter\Doctrine\to_dbal_schema_table;
use function Flow\ETL\DSL\binary_schema;
use function Flow\ETL\DSL\bool_schema;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\json_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\uuid_schema;

final class TableSchemaTest extends DatabaseTestCase
{
    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_a_table_made_from_a_schema_takes_its_rows(string $driver): void
    {
        $this->connect($driver);
        $schema = schema(
            int_schema('Id'),
            str_schema('order by', true),
            float_schema('2024'),
            decimal_schema('price', 12, 2),
            bool_schema('paid'),
            binary_schema('bytes'),
            date_schema('day'),
            datetime_schema('at'),
            uuid_schema('key'),
            json_schema('tags'),
        );
        $source = from_array([[
            'Id' => PHP_INT_MAX,
            'order by' => str_repeat('x', 300),
            '2024' => 0.1,
            'price' => '9.99',
            'paid' => true,
            'bytes' => "\xff\0",
            'day' => '2024-02-29',
            'at' => '2024-02-29T10:00:00Z',
            'key' => '0190c3f2-7a1b-7c3d-8e4f-123456789abc',
            'tags' => '[1]',
        ]], $schema);
        $table = to_dbal_schema_table($schema, 't');
        $this->db->createSchemaManager()->createTable($table);
        self::flow()->read($source)->write($this->table('t'))->run();

        self::assertSame($schema->normalize(), table_schema_to_flow_schema($table)->normalize());
        self::assertEquals(self::read($source), self::read($this->source('SELECT * FROM t')->withSchema($schema)));
    }

    public function test_the_map_of_types_holds_in_both_directions(): void
    {
        $this->connect('pdo_sqlite');
        $map = [BooleanType::class => SmallIntType::class];
        $table = to_dbal_schema_table(schema(bool_schema('a')), 't', ['comment' => 'flags'], $map);

        self::assertSame('flags', $table->getOption('comment'));
        self::assertSame('a: integer', table_schema_to_flow_schema($table)->get('a')->toString());
        self::assertSame('a: boolean', table_schema_to_flow_schema($table, $map)->get('a')->toString());
    }

    public function test_a_name_that_dbal_would_change_is_refused(): void
    {
        $this->connect('pdo_sqlite');

        self::assertFails(
            InvalidArgumentException::class,
            '"a.b"',
            static fn() => to_dbal_schema_table(schema(int_schema('a.b')), 't'),
        );
    }
}
