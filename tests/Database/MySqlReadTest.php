<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Doctrine\DBAL\ArrayParameterType;
use Doctrine\DBAL\Exception\TableNotFoundException;
use Exception;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\ParametersSet;
use Flow\ETL\Foundation\Exception\DatabaseException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Doctrine\from_dbal_key_set_qb;
use function Flow\ETL\Adapter\Doctrine\from_dbal_limit_offset_qb;
use function Flow\ETL\Adapter\Doctrine\from_dbal_queries;
use function Flow\ETL\Adapter\Doctrine\from_dbal_query;
use function Flow\ETL\Adapter\Doctrine\pagination_key_desc;
use function Flow\ETL\Adapter\Doctrine\pagination_key_set;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;

final class MySqlReadTest extends DatabaseTestCase
{
    /** @dataProvider mysqlDrivers */
    #[DataProvider('mysqlDrivers')]
    public function test_columns_are_typed_without_rows(string $driver): void
    {
        $types = [
            'TINYINT(1)' => 'integer',
            'INT UNSIGNED' => 'integer',
            'BIGINT' => 'integer',
            'BIGINT UNSIGNED' => 'integer',
            'YEAR' => 'integer',
            'BIT(3)' => 'integer',
            'FLOAT' => 'float',
            'DOUBLE' => 'float',
            'DECIMAL(9, 3)' => 'decimal(38,3)',
            'DATE' => 'date',
            'DATETIME(6)' => 'datetime',
            'TIMESTAMP' => 'datetime',
            'TIME' => 'time',
            'JSON' => 'json',
            'LONGTEXT' => 'string',
            'TEXT CHARACTER SET latin1' => 'string',
            'VARCHAR(5) COLLATE utf8mb4_bin' => 'string',
            "ENUM('a')" => 'string',
            'UUID' => 'string',
            'BLOB' => 'binary',
            'BINARY(2)' => 'binary',
            'VARBINARY(2)' => 'binary',
            'POINT' => 'binary',
        ];
        $columns = array_map(
            static fn($type, $index) => "`c{$index}?` {$type}",
            array_keys($types),
            range(1, count($types)),
        );
        $this->connect($driver, 'CREATE TABLE t (id INT, ' . implode(', ', $columns) . ')');
        $source = from_dbal_query(
            $this->db,
            'SELECT * FROM t WHERE id IN (:ids)',
            ['ids' => [1, 2]],
            ['ids' => ArrayParameterType::INTEGER],
        );

        self::assertSame(
            ['integer', ...array_values($types)],
            array_map(static fn($column) => $column->type()->toString(), $source->schema()->all()),
        );
    }

    /**
     * @dataProvider mysqlDrivers
     * @dataProvider pdoMysql
     */
    #[DataProvider('mysqlDrivers')]
    #[DataProvider('pdoMysql')]
    public function test_values_arrive_in_their_types(string $driver): void
    {
        $this->connect(
            $driver,
            'CREATE TABLE t (price DECIMAL(8, 2), day DATE, span TIME(1), doc JSON, bits BIT(4), zip INT(5) ZEROFILL, y YEAR)',
            "INSERT INTO t VALUES (8.25, '2023-05-06', '-30:00:00.5', '{\"a\": 1}', 5, 42, 1999), (70.1, '0000-00-00', NULL, '7', 0, 0, NULL)",
        );
        $rows = self::flow()->read($this->source('SELECT * FROM t'))->sortBy(ref('price')->desc())->fetch();

        self::assertSame(
            [
                ['70.10', '8.25'],
                [null, 19_483],
                [null, -108_000_500_000],
                ['7', '{"a": 1}'],
                [0, 5],
                [0, 42],
                [null, 1999],
            ],
            array_map(static fn($column) => $column->physicals(), $rows->columnList()),
        );
    }

    /**
     * @dataProvider mysqlDrivers
     * @dataProvider pdoMysql
     */
    #[DataProvider('mysqlDrivers')]
    #[DataProvider('pdoMysql')]
    public function test_a_day_that_does_not_exist_is_refused(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (day DATE)', "INSERT INTO t VALUES ('2023-04-00')");

        self::assertFails(
            DatabaseException::class,
            ['"day"', '2023-04-00'],
            fn() => self::read($this->source('SELECT * FROM t')),
        );
    }

    /** @dataProvider mysqlDrivers */
    #[DataProvider('mysqlDrivers')]
    public function test_an_unsigned_bigint_is_a_decimal_only_if_a_value_needs_it(string $driver): void
    {
        $this->connect(
            $driver,
            'CREATE TABLE t (id BIGINT UNSIGNED, hash BIGINT UNSIGNED)',
            'INSERT INTO t SELECT seq, IF(seq < 1100, seq, 18446744073709551614) FROM seq_1_to_1100',
        );
        $sets = new ParametersSet([0, 1099], [1100, 1100]);
        $rows = self::read(from_dbal_queries($this->db, 'SELECT * FROM t WHERE id BETWEEN ? AND ? ORDER BY id', $sets));

        self::assertSame(
            [['id' => 1099, 'hash' => '1099'], ['id' => 1100, 'hash' => '18446744073709551614']],
            array_slice($rows, -2),
        );
    }

    /** @dataProvider mysqlDrivers */
    #[DataProvider('mysqlDrivers')]
    public function test_a_timestamp_is_its_instant_in_any_zone_of_the_session(string $driver): void
    {
        // Winter, both sides of the skipped hour, summer, and the same time on the clock in both repeated hours.
        $instants = [
            '1705320000.250000',
            '1711846799.000000',
            '1711846800.000000',
            '1720000000.000000',
            '1729989000.500000',
            '1729992600.500000',
        ];
        $this->connect(
            $driver,
            'CREATE TABLE t (id INT, at TIMESTAMP(6) NULL, plain DATETIME(6))',
            "SET time_zone = '+00:00'",
        );

        foreach ($instants as $id => $instant) {
            $this->execute("INSERT INTO t VALUES ({$id}, FROM_UNIXTIME({$instant}), FROM_UNIXTIME({$instant}))");
        }

        $builder = $this->db->createQueryBuilder()->select('*')->from('t');
        $sources = [
            $this->source('SELECT * FROM t ORDER BY id DESC'),
            from_dbal_limit_offset_qb($this->db, (clone $builder)->orderBy('id', 'DESC')),
            from_dbal_key_set_qb($this->db, $builder, pagination_key_set(pagination_key_desc('at'))),
        ];

        foreach (['SYSTEM', '-03:30', '+00:00'] as $zone) {
            $this->execute("SET time_zone = '{$zone}'");

            foreach ($sources as $source) {
                $rows = array_reverse(self::read($source->withPageSize(2)));

                self::assertSame($instants, array_map(static fn($row) => $row['at']->format('U.u'), $rows), $zone);
                self::assertSame($instants, array_map(static fn($row) => $row['plain']->format('U.u'), $rows), $zone);
            }
        }
    }

    /**
     * @dataProvider mysqlDrivers
     * @dataProvider pdoMysql
     */
    #[DataProvider('mysqlDrivers')]
    #[DataProvider('pdoMysql')]
    public function test_a_query_means_what_it_means_to_the_application(string $driver): void
    {
        $this->connect(
            $driver,
            'CREATE TABLE t (at TIMESTAMP)',
            "SET time_zone = '+09:00'",
            "INSERT INTO t VALUES ('2024-05-02 01:00')",
        );
        [$row] = self::read($this->source("SELECT at, DATE(at) AS day FROM t WHERE at >= '2024-05-02'"));

        self::assertSame(['05-01 16:00', '05-02'], [$row['at']->format('m-d H:i'), $row['day']->format('m-d')]);
    }

    /**
     * @dataProvider mysqlDrivers
     * @dataProvider pdoMysql
     */
    #[DataProvider('mysqlDrivers')]
    #[DataProvider('pdoMysql')]
    public function test_a_repeated_hour_that_cannot_be_looked_up_is_refused(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (at TIMESTAMP)', "INSERT INTO t VALUES ('2024-10-27 02:10')");

        self::assertFails(
            DatabaseException::class,
            ['02:10:00', 'SET time_zone'],
            fn() => self::read($this->source('SELECT at, RAND() AS r FROM t')),
        );
    }

    /** @dataProvider mysqlDrivers */
    #[DataProvider('mysqlDrivers')]
    public function test_the_errors_of_the_driver_keep_their_class(string $driver): void
    {
        $this->connect($driver);
        $read = fn(string $sql) => self::read($this->source($sql)->withSchema(schema(int_schema('n'))));

        self::assertFails(TableNotFoundException::class, 'nowhere', static fn() => $read('SELECT n FROM nowhere'));
        self::assertFails(
            Exception::class,
            'out of range',
            static fn() => $read('SELECT 5 - seq AS n FROM seq_1_to_9'),
        );
        self::assertSame([['n' => 1]], $read('SELECT 1 AS n'));
    }
}
