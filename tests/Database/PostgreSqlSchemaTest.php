<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Flow\ETL\Adapter\PostgreSql\Values\Schema\PostgreSqlMetadata;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\PostgreSql\Schema\IdentityGeneration;
use Flow\Types\Type\Logical\TimeZoneType;
use Flow\Types\Type\Native\StringType;

use function Flow\ETL\Adapter\PostgreSql\pgsql_schema_sort_by_type;
use function Flow\ETL\Adapter\PostgreSql\pgsql_table_to_flow_schema;
use function Flow\ETL\Adapter\PostgreSql\to_pgsql_schema_table;
use function Flow\ETL\DSL\binary_schema;
use function Flow\ETL\DSL\bool_schema;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\json_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\time_schema;
use function Flow\ETL\DSL\uuid_schema;

final class PostgreSqlSchemaTest extends DatabaseTestCase
{
    public function test_a_described_table_has_the_types_that_the_server_then_reports(): void
    {
        $this->connect('client');
        $schema = schema(
            int_schema('a"b'),
            float_schema('f'),
            bool_schema('b'),
            str_schema('s', nullable: true),
            decimal_schema('d', 38, 2),
            date_schema('day'),
            datetime_schema('at'),
            time_schema('took'),
            uuid_schema('u'),
            json_schema('j'),
            binary_schema('bytes'),
        );
        $table = to_pgsql_schema_table($schema, 'odd.name');
        $this->execute(...$table->toSql());

        self::assertTrue($schema->isSame(pgsql_table_to_flow_schema($table)));
        self::assertTrue($schema->makeNullable()->isSame($this->source('SELECT * FROM "odd.name"')->schema()));
    }

    public function test_metadata_gives_keys_indexes_and_defaults(): void
    {
        $this->connect('client');
        $schema = schema(
            int_schema(
                'id',
                metadata: PostgreSqlMetadata::identity(IdentityGeneration::BY_DEFAULT)
                    ->merge(PostgreSqlMetadata::primaryKey('pk'))
                    ->merge(PostgreSqlMetadata::index('by_note', 2)),
            ),
            str_schema(
                'note',
                metadata: PostgreSqlMetadata::length(9)
                    ->merge(PostgreSqlMetadata::default("it's \\"))
                    ->merge(PostgreSqlMetadata::index('by_note', 1)),
            ),
            float_schema(
                'net',
                metadata: PostgreSqlMetadata::precision(6)
                    ->merge(PostgreSqlMetadata::scale(2))
                    ->merge(PostgreSqlMetadata::indexUnique('one_net')),
            ),
            int_schema(
                'twice',
                metadata: PostgreSqlMetadata::type('smallint')->merge(PostgreSqlMetadata::generated('net * 2')),
            ),
            bool_schema('paid', metadata: PostgreSqlMetadata::default(false)),
        );
        $table = to_pgsql_schema_table($schema, 't', options: ['if_not_exists' => true, 'unlogged' => true]);
        $this->execute(...$table->toSql(), ...$table->toSql());
        self::frame([['net' => 1.5]])
            ->write($this->table('t'))
            ->run();

        self::assertSame(
            [['id' => 1, 'note' => "it's \\", 'net' => '1.50', 'twice' => 3, 'paid' => false]],
            $this->committed('SELECT * FROM t'),
        );
        self::assertSame(
            [
                'CREATE INDEX by_note ON public.t USING btree (note, id)',
                'CREATE UNIQUE INDEX one_net ON public.t USING btree (net)',
                'CREATE UNIQUE INDEX pk ON public.t USING btree (id)',
            ],
            array_column(
                $this->committed("SELECT indexdef FROM pg_indexes WHERE tablename = 't' ORDER BY indexname"),
                'indexdef',
            ),
        );
        self::assertSame(
            [['kind' => 'u']],
            $this->committed("SELECT relpersistence::text AS kind FROM pg_class WHERE relname = 't'"),
        );
        self::assertSame('decimal(6,2)', pgsql_table_to_flow_schema($table)->get('net')->type()->toString());
        self::assertFails(
            InvalidArgumentException::class,
            '"temporary"',
            static fn() => to_pgsql_schema_table($schema, 't', options: ['temporary' => true]),
        );
    }

    public function test_a_map_replaces_types_in_both_directions(): void
    {
        $table = to_pgsql_schema_table(
            schema(str_schema('s'), json_schema('j', metadata: PostgreSqlMetadata::type('int4[]'))),
            't',
            'sales',
            [StringType::class => 'citext'],
        );
        $types = static fn(array $map) => array_map(static fn($column) => $column
            ->type()
            ->toString(), pgsql_table_to_flow_schema($table, $map)->all());

        self::assertSame(['CREATE TABLE "sales"."t" ("s" citext NOT NULL, "j" int4[] NOT NULL)'], $table->toSql());
        self::assertSame(['string', 'list<?integer>'], $types([]));
        self::assertSame((new TimeZoneType())->toString(), $types([TimeZoneType::class => 'citext'])[0]);
    }

    public function test_columns_sort_by_key_type_and_name(): void
    {
        $schema = schema(
            str_schema('a'),
            int_schema('z'),
            str_schema('key', metadata: PostgreSqlMetadata::primaryKey()),
            int_schema('y'),
            bool_schema('x'),
        );

        self::assertSame(['key', 'x', 'y', 'z', 'a'], $schema->sort(pgsql_schema_sort_by_type())->names());
        self::assertSame(
            ['key', 'x', 'a', 'y', 'z'],
            $schema->sort(pgsql_schema_sort_by_type([StringType::class => 'citext']))->names(),
        );
    }
}
