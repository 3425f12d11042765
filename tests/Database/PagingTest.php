<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Doctrine\DBAL\ParameterType;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Extractor;
use Flow\PostgreSql\Client\Client;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Doctrine\from_dbal_key_set_qb;
use function Flow\ETL\Adapter\Doctrine\from_dbal_limit_offset;
use function Flow\ETL\Adapter\Doctrine\pagination_key_asc;
use function Flow\ETL\Adapter\Doctrine\pagination_key_desc;
use function Flow\ETL\Adapter\Doctrine\pagination_key_set;
use function Flow\ETL\Adapter\PostgreSql\from_pgsql_key_set;
use function Flow\ETL\Adapter\PostgreSql\from_pgsql_limit_offset;
use function Flow\ETL\Adapter\PostgreSql\pgsql_pagination_key_asc;
use function Flow\ETL\Adapter\PostgreSql\pgsql_pagination_key_set;

final class PagingTest extends DatabaseTestCase
{
    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_keys_that_only_the_server_takes_for_equal_are_refused(string $driver): void
    {
        $this->connect($driver);
        [$type, $values] = match (true) {
            $this->isMySql() => ['VARCHAR(9)', "('ann'), ('eve'), ('Eve'), ('joe')"],
            $this->isSqlite() => ['TEXT COLLATE NOCASE', "('ann'), ('eve'), ('Eve'), ('joe')"],
            default => ['numeric', '(1), (2.5), (2.50), (3)'],
        };
        $this->execute("CREATE TABLE t (k {$type})", "INSERT INTO t VALUES {$values}");

        foreach ([1, 2] as $size) {
            self::assertFails(
                DatabaseException::class,
                'same pagination keys',
                fn() => self::read($this->byKeys('k')->withPageSize($size)),
            );
        }

        self::assertCount(4, self::read($this->byKeys('k')->withPageSize(3)));
    }

    /** @dataProvider mysqlDrivers */
    #[DataProvider('mysqlDrivers')]
    public function test_keys_that_mysql_compares_unlike_their_text_give_every_row(string $driver): void
    {
        $this->connect(
            $driver,
            "CREATE TABLE t (id INT, state ENUM('open', 'sent', 'closed'), tags SET('z', 'a'), weight FLOAT, at TIMESTAMP, code CHAR(2), u UUID)",
            "SET time_zone = '+00:00'",
            // Twenty minutes apart, through the hour that the session's zone has twice.
            'INSERT INTO t SELECT seq, (seq + 2) DIV 3, (seq + 2) DIV 3, seq * 0.3, FROM_UNIXTIME(1729985400 + seq * 1200), CHAR(96 + seq), '
            . "CONCAT('00000000-0000-0000-0000-00000000000', seq) FROM seq_1_to_9",
            "SET time_zone = 'SYSTEM'",
        );
        $builder = $this->db->createQueryBuilder()->select('id')->from('t');

        foreach ([['state', 'id'], ['tags', 'id'], ['weight'], ['at'], ['code'], ['u']] as $keys) {
            foreach ([[pagination_key_asc(...), range(1, 9)], [pagination_key_desc(...), range(9, 1)]] as [
                $key,
                $ids,
            ]) {
                $source = from_dbal_key_set_qb($this->db, $builder, pagination_key_set(...array_map($key, $keys)));

                self::assertSame(self::ids(...$ids), self::read($source->withPageSize(2)->withMaximum(20)), $keys[0]);
            }
        }
    }

    /** @dataProvider sqliteDrivers */
    #[DataProvider('sqliteDrivers')]
    public function test_a_key_by_which_its_row_is_not_found_is_refused(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (k BLOB)', "INSERT INTO t VALUES (x'61'), (x'62'), (x'63')");
        $builder = $this->db->createQueryBuilder()->select('k')->from('t');
        $read = fn($type) => self::read(from_dbal_key_set_qb(
            $this->db,
            $builder,
            pagination_key_set(pagination_key_desc('k', $type)),
        )->withPageSize(1));

        self::assertFails(DatabaseException::class, 'does not find a row', static fn() => $read(ParameterType::STRING));
        self::assertSame(['c', 'b', 'a'], array_column($read(ParameterType::BINARY), 'k'));
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_rows_may_be_deleted_while_they_are_paged(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (id INTEGER)');
        // Each batch deletes itself and the row after it.
        $expected = [[$this->byKeys('id'), [1, 2, 4, 5, 7]], [$this->byOffset('id'), range(1, 7)]];

        foreach ($expected as [$source, $ids]) {
            $this->execute('INSERT INTO t VALUES (1), (2), (3), (4), (5), (6), (7)');
            $seen = [];

            foreach (self::flow()->read($source->withPageSize(2))->get() as $rows) {
                array_push($seen, ...$rows->reduceToArray('id'));
                $this->execute('DELETE FROM t WHERE id <= ' . (max($seen) + 1));
            }

            self::assertSame($ids, $seen);
        }
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_an_order_with_ties_gives_each_row_once(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (id INTEGER, shelf INTEGER)');
        self::frame(array_map(static fn($id) => ['id' => $id, 'shelf' => ($id * 7) % 3], range(1, 200)))
            ->write($this->table('t'))
            ->run();
        $ids = array_column(self::read($this->byOffset('shelf')->withPageSize(9)), 'id');
        sort($ids);

        self::assertSame(range(1, 200), $ids);
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_a_query_does_not_read_what_its_own_run_writes(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (id INTEGER)', 'INSERT INTO t VALUES (1), (2), (3)');
        $source = $this->source('SELECT id FROM t')->withPageSize(2)->withMaximum(20);
        self::flow()->read($source)->write($this->table('t'))->run();

        self::assertSame(self::ids(1, 1, 2, 2, 3, 3), $this->committed('SELECT id FROM t ORDER BY id'));
    }

    /** @dataProvider mysqlDrivers */
    #[DataProvider('mysqlDrivers')]
    public function test_a_large_result_is_not_held_in_memory(string $driver): void
    {
        $this->connect($driver);
        $source = $this->source("SELECT REPEAT('x', 10000) AS s FROM seq_1_to_2000")->withPageSize(50);
        $batches = self::flow()->read($source)->get();
        $before = memory_get_usage();
        memory_reset_peak_usage();

        self::assertSame(2000, array_sum(iterator_to_array(self::counts($batches))));
        self::assertLessThan(12 << 20, memory_get_peak_usage() - $before);
    }

    private static function counts(iterable $batches): iterable
    {
        foreach ($batches as $rows) {
            yield count($rows);
        }
    }

    private function byKeys(string $column): Extractor
    {
        return $this->db instanceof Client
            ? from_pgsql_key_set(
                $this->db,
                'SELECT * FROM t',
                pgsql_pagination_key_set(pgsql_pagination_key_asc($column)),
            )
            : from_dbal_key_set_qb(
                $this->db,
                $this->db->createQueryBuilder()->select('*')->from('t'),
                pagination_key_set(pagination_key_asc($column)),
            );
    }

    private function byOffset(string $column): Extractor
    {
        return $this->db instanceof Client
            ? from_pgsql_limit_offset($this->db, "SELECT * FROM t ORDER BY {$column}")
            : from_dbal_limit_offset($this->db, 't', $column);
    }
}
