<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Doctrine\DBAL\DriverManager;
use Exception;
use Flow\PostgreSql\Client\Client;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Doctrine\from_dbal_key_set_qb;
use function Flow\ETL\Adapter\Doctrine\from_dbal_limit_offset;
use function Flow\ETL\Adapter\Doctrine\from_dbal_query;
use function Flow\ETL\Adapter\Doctrine\pagination_key_asc;
use function Flow\ETL\Adapter\Doctrine\pagination_key_set;
use function Flow\ETL\Adapter\PostgreSql\from_pgsql_cursor;
use function Flow\ETL\Adapter\PostgreSql\pgsql_client;

final class PostgresSessionsTest extends DatabaseTestCase
{
    public static function dbalPostgresDrivers(): array
    {
        return self::named('pdo_pgsql', 'pgsql');
    }

    /** @dataProvider dbalPostgresDrivers */
    #[DataProvider('dbalPostgresDrivers')]
    public function test_no_value_depends_on_the_settings_of_the_session(string $driver): void
    {
        $this->connect(
            $driver,
            'CREATE TABLE t (day date, at timestamptz, span interval, f float8, bytes bytea, s text)',
            "INSERT INTO t SELECT date '2021-04-05' + n, '2021-04-05 06:00Z', '-1 day -2 hours', 0.1::float8 + 0.2, '\\x00ff', 'é' FROM generate_series(0, 1) n",
            "SET DateStyle = 'SQL, DMY'",
            "SET IntervalStyle = 'sql_standard'",
            'SET extra_float_digits = 0',
            "SET bytea_output = 'escape'",
            "SET client_encoding = 'LATIN1'",
        );
        $settings = fn() => $this->db->fetchAllNumeric(
            "SELECT name, setting FROM pg_settings WHERE source = 'session' ORDER BY 1",
        );
        $before = $settings();
        $builder = $this->db
            ->createQueryBuilder()
            ->select('*')
            ->from('t')
            ->where("day >= '05/04/2021'")
            ->andWhere("day < '01/05/2021'");
        $sources = [
            $this->source($builder->getSQL()),
            from_dbal_limit_offset($this->db, 't', 'day'),
            from_dbal_key_set_qb($this->db, $builder, pagination_key_set(pagination_key_asc('day'))),
        ];

        foreach ([false, true] as $isInTransaction) {
            $isInTransaction && $this->db->beginTransaction();

            foreach ($sources as $source) {
                $columns = self::flow()->read($source->withPageSize(1))->fetch()->columnList();

                self::assertSame(
                    [18_723, 1_617_602_400_000_000, -93_600_000_000, 0.1 + 0.2, "\0\xff", 'é'],
                    array_map(static fn($column) => $column->physicals()[1], $columns),
                );
                self::assertSame($before, $settings());
            }
        }

        self::frame([['s' => 'ü']])
            ->write($this->table('t'))
            ->run();
        self::assertSame(252, $this->db->fetchOne('SELECT max(ascii(s)) FROM t'));
    }

    /** @dataProvider postgresDrivers */
    #[DataProvider('postgresDrivers')]
    public function test_a_query_is_read_through_a_pooler_that_others_use(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (id INTEGER)');
        self::needProgram('pgbouncer');
        $pooler = Server::pooler();
        $other = pgsql_client($pooler->dsn());
        $this->db = $driver === 'client'
            ? pgsql_client($pooler->dsn())
            : DriverManager::getConnection($pooler->dbalParameters($driver));
        $source = $this->db instanceof Client
            ? from_pgsql_cursor($this->db, 'SELECT generate_series(1, $1::int) AS id', [5])
            : from_dbal_query($this->db, 'SELECT generate_series(1, CAST(? AS int)) AS id', [5]);
        $seen = [];

        foreach (self::flow()->read($source->withPageSize(2))->get() as $rows) {
            array_push($seen, ...$rows->reduceToArray('id'));
            $this->execute('INSERT INTO t VALUES (1)');
            // It takes the server that was used last, and keeps it during the next fetch.
            $other->execute('COMMIT; BEGIN');
        }

        self::assertSame(range(1, 5), $seen);
        self::assertCount(3, $this->committed('SELECT * FROM t'));
    }

    /**
     * @dataProvider postgresDrivers
     * @dataProvider pdoPostgres
     */
    #[DataProvider('postgresDrivers')]
    #[DataProvider('pdoPostgres')]
    public function test_rows_are_written_under_row_level_security_and_to_views(string $driver): void
    {
        $role = 'tenant_' . bin2hex($driver);
        $this->connect(
            $driver,
            "CREATE ROLE {$role}",
            'CREATE TABLE t (id int, tags text[], note text)',
            'CREATE VIEW v AS SELECT * FROM t',
            'ALTER TABLE t ENABLE ROW LEVEL SECURITY',
            'CREATE POLICY small ON t USING (id < 10)',
            "GRANT USAGE ON SCHEMA public TO {$role}",
            "GRANT INSERT ON t TO {$role}",
        );
        $rows = array_map(static fn($id) => ['id' => $id, 'tags' => ['a,b'], 'note' => $id === 2 ? null : "\\N\t"], [
            1,
            2,
            3,
        ]);
        self::frame([$rows[0]])->write($this->table('v'))->run();
        $this->execute("SET ROLE {$role}");
        self::frame(array_slice($rows, 1))->write($this->table('t'))->run();

        self::assertFails(
            Exception::class,
            'violates row-level security',
            self::frame(self::ids(4, 10))->write($this->table('t'))->run(...),
        );
        self::assertSame($rows, $this->committed('SELECT * FROM t ORDER BY id'));
    }
}
