<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Exception;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\Pagination\Order;
use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\PostgreSql\Client\Client;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\from_rows;
use function Flow\ETL\DSL\int_schema;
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

final class ValuesTest extends DatabaseTestCase
{
    /**
     * @dataProvider drivers
     * @dataProvider pdoDrivers
     */
    #[DataProvider('drivers')]
    #[DataProvider('pdoDrivers')]
    public function test_names_and_values_full_of_quotes(string $driver): void
    {
        $names = ['say "hi"', "it's", 'a.b', '2024', '`?` :x $1 100%s', '"); DROP TABLE t; --'];
        $columns = implode(', ', array_map(static fn($name) => Client::quoteIdentifier($name) . ' TEXT', $names));
        $this->connect($driver, "CREATE TABLE \"O'Neil \"\"T\"\" %d\" ({$columns})");
        $values = ["'); DROP TABLE t; --", '""', "''", '\\', '\N', "\\.\n", "a\tb\r\nc", '? :x $1', '', 'żółć', null];
        $rows = array_map(static fn($value) => array_fill_keys($names, $value), $values);
        self::frame($rows)->write($this->table('O\'Neil "T" %d'))->run();

        self::assertSame($rows, $this->committed('SELECT * FROM "O\'Neil ""T"" %d"'));
    }

    /**
     * @dataProvider postgresDrivers
     * @dataProvider pdoPostgres
     */
    #[DataProvider('postgresDrivers')]
    #[DataProvider('pdoPostgres')]
    public function test_every_type_survives_postgresql(string $driver): void
    {
        $columns = self::everyType();
        $this->connect($driver, self::create($columns));
        $written = self::rows($columns);
        self::flow()->read(from_rows($written))->write($this->table('t'))->run();
        $read = self::flow()->read($this->source('SELECT * FROM t')->withSchema($written->schema()))->fetch();

        self::assertSame(self::physicals($written), self::physicals($read));
    }

    /**
     * @dataProvider postgresDrivers
     * @dataProvider pdoPostgres
     */
    #[DataProvider('postgresDrivers')]
    #[DataProvider('pdoPostgres')]
    public function test_postgresql_types_its_columns_without_rows(string $driver): void
    {
        $this->connect($driver, self::create(self::everyType()), 'CREATE DOMAIN price AS numeric(8, 3)');
        $query =
            'SELECT i, f, b, s, bytes, d, at, local, clock, span, u, j, n, texts, amounts, 1::price AS price, '
            . '1::numeric(5) AS whole, 1::numeric AS free, inet \'10.0.0.1\' AS other FROM t -- nothing yet';

        self::assertSame(
            'integer float boolean string binary date datetime datetime time time uuid json decimal(38,2) list<?string> '
            . 'list<?decimal(38,1)> decimal(38,3) decimal(38,0) decimal(38,0) string',
            self::types($this->source($query)->schema()),
        );
    }

    public function test_sqlite_types_columns_by_declaration_or_by_value(): void
    {
        $columns = array_intersect_key(self::everyType(), array_flip([
            'i',
            'b',
            's',
            'bytes',
            'd',
            'local',
            'clock',
            'u',
            'j',
        ]));
        $columns['bytes'][0] = 'blob';
        $columns['n'] = ['decimal(10, 2)', type_decimal(10, 2), ['-0.10', '12345678.91', '3.00']];
        $columns['f'] = ['real', type_float(), [0.1 + 0.2, -1.0, INF]];
        $this->connect('pdo_sqlite', self::create($columns));
        $written = self::rows($columns);
        self::flow()->read(from_rows($written))->write($this->table('t'))->run();

        self::assertSame(
            self::physicals($written),
            self::physicals(self::flow()->read($this->source('SELECT * FROM t;'))->fetch()),
        );
        self::assertSame(
            'integer float string',
            self::types($this->source("SELECT count(*), sum(n), 'a' FROM t")->schema()),
        );
        self::assertSame('integer string', self::types($this->source('SELECT i, i + 1 FROM t WHERE 0')->schema()));
    }

    public function test_a_value_that_does_not_fit_fails_after_the_rows_before_it(): void
    {
        $this->connect('pdo_sqlite', 'CREATE TABLE t (id INTEGER)', 'INSERT INTO t VALUES (1), (2), (3), (4.5)');
        $frame = self::flow()->read($this->source('SELECT id FROM t')->withPageSize(2));

        self::assertFails(DatabaseException::class, ['Column "id", row 3', '4.5', 'withSchema()'], $frame->fetch(...));
        self::assertSame(self::ids(2, 3), $frame->filter(ref('id')->greaterThan(1))->limit(2)->fetch()->toArray());
    }

    /**
     * @dataProvider postgresDrivers
     * @dataProvider pdoPostgres
     */
    #[DataProvider('postgresDrivers')]
    #[DataProvider('pdoPostgres')]
    public function test_postgresql_values_without_a_counterpart_are_refused(string $driver): void
    {
        $this->connect($driver);

        foreach (["interval '1 month'", "date 'infinity'", "'NaN'::numeric(5, 2)", 'ARRAY[[1], [2]]'] as $value) {
            self::assertFails(
                DatabaseException::class,
                'Column "x", row 0',
                fn() => self::read($this->source("SELECT {$value} AS x")),
            );
        }
    }

    /**
     * @dataProvider postgresDrivers
     * @dataProvider pdoPostgres
     */
    #[DataProvider('postgresDrivers')]
    #[DataProvider('pdoPostgres')]
    public function test_text_is_never_cut_at_a_zero_byte(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (s TEXT)');

        self::assertFails(Exception::class, 'byte', self::frame([['s' => "a\0b"]])->write($this->table('t'))->run(...));
        self::assertSame([], $this->committed('SELECT * FROM t'));
    }

    /**
     * @dataProvider drivers
     * @dataProvider pdoDrivers
     */
    #[DataProvider('drivers')]
    #[DataProvider('pdoDrivers')]
    public function test_a_declared_schema_picks_columns_and_is_checked(string $driver): void
    {
        $this->connect($driver);
        $read = fn($column) => self::read($this->source("SELECT 1 AS a, '2' AS b, NULL AS c")->withSchema(schema(
            $column,
        )));

        self::assertSame([['b' => 2]], $read(int_schema('b')));
        self::assertFails(ColumnMismatchException::class, '"c", row 0', static fn() => $read(int_schema('c')));
        self::assertFails(SchemaDefinitionNotFoundException::class, 'a, b, c', static fn() => $read(int_schema('z')));
        self::assertFails(Exception::class, 'same name', fn() => self::read($this->source('SELECT 1 AS a, 2 AS a')));
    }

    /** SQL type, column type and three values, by column name. */
    private static function everyType(): array
    {
        $moments = ['2024-02-29 23:59:59.000001 UTC', '1969-12-31 23:59:59.5 UTC', '-0043-03-15 12:00:00 UTC'];
        $uuid = '0b7e6f9c-3a52-4d1e-8f00-123456789abc';
        $record = ['at' => $moments[0], 'span' => 90, 'f' => 1.0, 'tags' => ['"'], 'j' => '{"a":{}}', 'gone' => null];

        return [
            'i' => ['bigint', type_integer(), [PHP_INT_MIN, PHP_INT_MAX, 0]],
            'f' => ['float8', type_float(), [0.1 + 0.2, 5e-324, -0.0]],
            'odd' => ['float8', type_float(), [NAN, INF, -INF]],
            'b' => ['boolean', type_boolean(), [true, false, true]],
            's' => ['text', type_string(), ['', '\x41', "ż\n"]],
            'bytes' => ['bytea', type_binary(), ["\0\xff\\", '\x41', 'a']],
            'd' => ['date', type_date(), ['2024-02-29', '0001-01-01', '0000-02-29']],
            'at' => ['timestamptz', type_datetime('Europe/Warsaw'), $moments],
            'local' => ['timestamp', type_datetime(), $moments],
            'clock' => ['time', type_time(), ['00:00:00', '23:59:59.999999', '01:02:03']],
            'span' => ['interval', type_time(), ['-100:00:00.5', '49:00:00', '00:00:00']],
            'zone' => ['text', type_time_zone(), ['UTC', 'Asia/Tokyo', '+02:00']],
            'u' => ['uuid', type_uuid(), [$uuid, $uuid, '00000000-0000-0000-0000-000000000000']],
            'j' => ['json', type_json(), ['{"a": "\"\\\\"}', '[]', '{}']],
            'e' => ['text', type_enum(Order::class), [Order::ASC, Order::DESC, Order::ASC]],
            'n' => ['numeric(38, 2)', type_decimal(38, 2), [str_repeat('9', 36) . '.99', '-0.01', '0.00']],
            'texts' => [
                'text[]',
                type_list(type_optional(type_string())),
                [['a,b', '"{\\}"', 'NULL', null, '', ' '], [], ['x']],
            ],
            'amounts' => ['numeric(5, 1)[]', type_list(type_decimal(5, 1)), [['1.5'], ['-2.0'], []]],
            'blobs' => ['bytea[]', type_list(type_binary()), [["\xff\0"], [''], []]],
            'grid' => ['int[]', type_list(type_list(type_integer())), [[[1, 2], [3, 4]], [[5]], []]],
            'list' => ['jsonb', type_list(type_float()), [[1.0, 1e25], [], [0.1]]],
            'map' => [
                'json',
                type_map(type_string(), type_date()),
                [['a"' => '2024-01-01'], [], ['7' => '1900-01-01']],
            ],
            'record' => [
                'jsonb',
                type_structure([
                    'at' => type_datetime(),
                    'span' => type_time(),
                    'f' => type_float(),
                    'tags' => type_list(type_string()),
                    'j' => type_json(),
                    'gone' => type_optional(type_uuid()),
                ]),
                [$record, $record, $record],
            ],
            'nothing' => ['text', type_null(), [null, null, null]],
        ];
    }

    private static function create(array $columns): string
    {
        return (
            'CREATE TABLE t ('
            . implode(', ', array_map(
                static fn($name, $column) => "{$name} {$column[0]}",
                array_keys($columns),
                $columns,
            ))
            . ')'
        );
    }

    /** With a fourth row of nulls. */
    private static function rows(array $columns): Rows
    {
        $schema = schema(...array_map(
            static fn($name, $column) => new Definition($name, $column[1], true),
            array_keys($columns),
            $columns,
        ));
        $rows = array_map(
            static fn(int $row) => array_map(static fn($column) => $column[2][$row] ?? null, $columns),
            range(0, 3),
        );

        return self::flow()->read(from_array($rows)->withSchema($schema))->fetch();
    }

    /** As text, in which NAN equals itself and -0.0 differs from 0.0. */
    private static function physicals(Rows $rows): array
    {
        return array_map(static fn($column) => var_export($column->physicals(), true), $rows->columns());
    }

    private static function types(Schema $schema): string
    {
        return implode(' ', array_map(static fn($definition) => $definition->type()->toString(), $schema->all()));
    }
}
