<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Exception;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\PostgreSql\Client\Client;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Doctrine\from_dbal_limit_offset;
use function Flow\ETL\Adapter\Doctrine\from_dbal_query;
use function Flow\ETL\Adapter\Doctrine\to_dbal_schema_table;
use function Flow\ETL\Adapter\PostgreSql\from_pgsql_cursor;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\time_schema;

final class ExactValuesTest extends DatabaseTestCase
{
    /**
     * @dataProvider postgresDrivers
     * @dataProvider pdoPostgres
     */
    #[DataProvider('postgresDrivers')]
    #[DataProvider('pdoPostgres')]
    public function test_an_array_is_split_at_the_delimiter_of_its_type(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (areas box[], words text[])');
        $row = ['areas' => ['(3,4),(1,2)', '(9,9),(5,5)'], 'words' => ['a;b', 'c']];
        self::frame([$row])->write($this->table('t'))->run();

        self::assertSame([$row], $this->committed('SELECT * FROM t'));
    }

    /**
     * @dataProvider postgresDrivers
     * @dataProvider pdoPostgres
     */
    #[DataProvider('postgresDrivers')]
    #[DataProvider('pdoPostgres')]
    public function test_a_numeric_without_a_scale_is_ordered_as_a_number(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (n numeric)', 'INSERT INTO t VALUES (8.5), (70), (NULL), (-0.125)');
        $sorted = self::flow()
            ->read($this->source('SELECT sum(n) AS n FROM t WHERE n IS NOT NULL GROUP BY n'))
            ->sortBy(ref('n'));

        self::assertSame(['-0.125', '8.500', '70.000'], $sorted->fetch()->reduceToArray('n'));
        self::assertSame(
            [['odd' => 'NaN', 'long' => '1' . str_repeat('0', 40)]],
            self::read($this->source("SELECT 'NaN'::numeric AS odd, 1e40 AS long")),
        );
    }

    /**
     * @dataProvider postgresDrivers
     * @dataProvider pdoPostgres
     */
    #[DataProvider('postgresDrivers')]
    #[DataProvider('pdoPostgres')]
    public function test_finding_a_scale_changes_nothing(string $driver): void
    {
        $this->connect(
            $driver,
            'CREATE TABLE queue (n numeric)',
            'INSERT INTO queue VALUES (1.5)',
            "CREATE FUNCTION take() RETURNS SETOF numeric LANGUAGE sql AS 'DELETE FROM queue RETURNING n'",
        );

        self::assertSame([['n' => '1.5']], self::read($this->source('SELECT n FROM take() n')));
        self::assertSame([], $this->committed('SELECT * FROM queue'));
    }

    /**
     * @dataProvider postgresDrivers
     * @dataProvider pdoPostgres
     */
    #[DataProvider('postgresDrivers')]
    #[DataProvider('pdoPostgres')]
    public function test_a_value_with_more_decimals_than_were_found_is_not_rounded(string $driver): void
    {
        $this->connect($driver, 'CREATE SEQUENCE runs');
        $source = $this->source("SELECT CASE nextval('runs') WHEN 1 THEN 1.5 ELSE 1.55 END AS n");

        self::assertFails(DatabaseException::class, ['1.55', 'more decimals'], static fn() => self::read($source));
    }

    /**
     * @dataProvider dbalDrivers
     * @dataProvider pdoDrivers
     */
    #[DataProvider('dbalDrivers')]
    #[DataProvider('pdoDrivers')]
    public function test_a_column_that_starts_with_nulls_keeps_its_type(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (id INTEGER, n INTEGER)');
        self::frame(self::ids(...range(1, 1050)))
            ->write($this->table('t'))
            ->run();
        $this->execute('INSERT INTO t VALUES (1051, 31)');

        self::assertSame(['n' => 31], self::read($this->source('SELECT n + 0 AS n FROM t ORDER BY id'))[1050]);
    }

    /** @dataProvider sqliteDrivers */
    #[DataProvider('sqliteDrivers')]
    public function test_text_keeps_a_zero_byte_in_sqlite(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (id INTEGER, s TEXT)');
        $rows = [['id' => 1, 's' => "before\0after"], ['id' => 2, 's' => "\0"], ['id' => 3, 's' => '']];
        self::frame($rows)->write($this->table('t'))->run();

        self::assertSame(array_reverse($rows), $this->committed('SELECT * FROM t ORDER BY id DESC'));
        self::assertSame($rows, self::read(from_dbal_limit_offset($this->db, 't', 'id')));
    }

    /** @dataProvider sqliteDrivers */
    #[DataProvider('sqliteDrivers')]
    public function test_floats_are_numbers_in_sqlite(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (r REAL, untyped, s TEXT)');
        $write = fn(float ...$values) => self::frame(array_map(static fn($value) => array_fill_keys(
            ['r', 'untyped', 's'],
            $value,
        ), $values))
            ->write($this->table('t'))
            ->run();
        $write(INF, 0.1 + 0.2, -INF);

        self::assertFails(DatabaseException::class, ['"r"', 'NAN', 'null'], static fn() => $write(NAN));
        self::assertSame(
            [[-INF, -INF, '-INF'], [0.1 + 0.2, 0.1 + 0.2, '0.30000000000000004'], [INF, INF, 'INF']],
            $this->db->fetchAllNumeric('SELECT * FROM t ORDER BY r'),
        );
    }

    /** @dataProvider sqliteDrivers */
    #[DataProvider('sqliteDrivers')]
    public function test_a_decimal_that_sqlite_would_round_is_refused(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (n DECIMAL(30, 2), s TEXT)');
        $write = fn(string $name, string $value) => self::flow()
            ->read(from_array([[$name => $value]], schema(decimal_schema($name, 30, 2))))
            ->write($this->table('t'))
            ->run();
        $write('n', '1234567890123.50');
        $write('s', '12345678901234567.89');

        self::assertFails(DatabaseException::class, 'TEXT column', static fn() => $write('n', '12345678901234567.89'));
        self::assertSame(
            [
                [1_234_567_890_123.5, null],
                [null,                '12345678901234567.89'],
            ],
            $this->db->fetchAllNumeric('SELECT * FROM t'),
        );
    }

    public function test_numbers_that_postgresql_gives_as_text_are_not_ordered_as_text(): void
    {
        $this->connect('client');

        foreach (['9::money', '1e40'] as $value) {
            $frame = self::flow()->read($this->source("SELECT {$value} AS n"));

            self::assertFails(Exception::class, 'Cast it', static fn() => $frame->sortBy(ref('n'))->fetch());
        }
    }

    public function test_the_month_of_a_date_in_sqlite_is_not_guessed(): void
    {
        $this->connect('pdo_sqlite', 'CREATE TABLE t (day DATE)', "INSERT INTO t VALUES ('05/04/2021')");

        self::assertFails(DatabaseException::class, '05/04/2021', fn() => self::read($this->source('SELECT * FROM t')));
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_floats_keep_their_digits_whatever_the_precision_is(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (f DOUBLE PRECISION)');
        $rows = [['f' => 0.1 + 0.2], ['f' => 1 / 3], ['f' => 0.333_333_4]];
        $settings = ['precision', 'serialize_precision'];
        $before = array_map(ini_set(...), $settings, ['5', '5']);

        try {
            self::frame($rows)->write($this->table('t'))->run();
            $all = self::read($this->source('SELECT f FROM t ORDER BY f')->withPageSize(1));
            $found = self::read(
                $this->db instanceof Client
                    ? from_pgsql_cursor($this->db, 'SELECT f FROM t WHERE f = $1', [1 / 3])
                    : from_dbal_query($this->db, 'SELECT f FROM t WHERE f = ?', [1 / 3]),
            );
        } finally {
            array_map(ini_set(...), $settings, $before);
        }

        self::assertSame([$rows, [$rows[1]]], [$all, $found]);
    }

    /**
     * @dataProvider drivers
     * @dataProvider pdoDrivers
     */
    #[DataProvider('drivers')]
    #[DataProvider('pdoDrivers')]
    public function test_a_date_column_gets_the_day_that_a_datetime_has_in_its_zone(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (day DATE)');
        $source = from_array([['day' => '2024-06-09T16:30:00Z']], schema(datetime_schema('day', zone: 'Asia/Tokyo')));
        self::flow()->read($source)->write($this->table('t'))->run();

        self::assertSame(
            [['day' => '2024-06-10']],
            self::read($this->source('SELECT day FROM t')->withSchema(schema(str_schema('day')))),
        );
    }

    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_a_table_made_from_a_schema_keeps_microseconds(string $driver): void
    {
        $this->connect($driver);
        $schema = schema(datetime_schema('at'), time_schema('clock'));
        $source = from_array([['at' => '2022-12-31T23:59:59.999999Z', 'clock' => '08:00:00.654321']], $schema);
        $this->db->createSchemaManager()->createTable(to_dbal_schema_table($schema, 't'));
        self::flow()->read($source)->write($this->table('t'))->run();
        $read = self::flow()->read($this->source('SELECT * FROM t')->withSchema($schema))->fetch();

        self::assertSame(
            [
                [1_672_531_199_999_999],
                [28_800_654_321],
            ],
            array_map(static fn($column) => $column->physicals(), $read->columnList()),
        );
    }
}
