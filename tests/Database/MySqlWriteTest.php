<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use DateTimeImmutable;
use Doctrine\DBAL\DriverManager;
use Exception;
use Flow\ETL\Foundation\Exception\DatabaseException;
use PDO;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\Doctrine\from_dbal_query;
use function Flow\ETL\Adapter\Doctrine\postgresql_update_options;
use function Flow\ETL\Adapter\Doctrine\to_dbal_table_delete;
use function Flow\ETL\Adapter\Doctrine\to_dbal_table_update;

final class MySqlWriteTest extends DatabaseTestCase
{
    /** @dataProvider mysqlDrivers */
    #[DataProvider('mysqlDrivers')]
    public function test_a_number_matches_only_the_text_that_spells_it(string $driver): void
    {
        $codes = ['0', '0.0', '045', '45', '45-X', '7', '7e0', 'none'];
        $this->connect($driver, 'CREATE TABLE t (Code VARCHAR(9) PRIMARY KEY, n INT, flags BIT(4))');
        self::frame(array_map(static fn($code) => ['code' => $code, 'n' => 0], $codes))
            ->write($this->table('t'))
            ->run();
        self::flow()
            ->read(from_csv($this->file('gone.csv', "code\n45\n0\n")))
            ->write(to_dbal_table_delete($this->db, 't'))
            ->run();
        self::frame([['code' => false]])
            ->write(to_dbal_table_delete($this->db, 't'))
            ->run();
        self::frame([['code' => 7, 'n' => 1, 'flags' => 9]])
            ->write(to_dbal_table_update($this->db, 't', postgresql_update_options(['code'])))
            ->run();

        self::assertSame(
            ['0.0' => null, '045' => null, '45-X' => null, '7' => 9, '7e0' => null, 'none' => null],
            array_column($this->committed('SELECT * FROM t ORDER BY code'), 'flags', 'Code'),
        );
    }

    /** @dataProvider mysqlDrivers */
    #[DataProvider('mysqlDrivers')]
    public function test_text_does_not_match_the_number_that_it_starts_with(string $driver): void
    {
        $this->connect(
            $driver,
            'CREATE TABLE t (id INT, day DATE)',
            "INSERT INTO t VALUES (0, '2024-01-05'), (45, '2024-01-05'), (46, NULL)",
        );
        $delete = fn(array $row) => self::frame([$row])->write(to_dbal_table_delete($this->db, 't'))->run();

        foreach ([['id' => 'none'], ['id' => '45-X'], ['day' => '2024-01-05 or so']] as $row) {
            self::assertFails(DatabaseException::class, [key($row), current($row)], static fn() => $delete($row));
        }

        $delete(['id' => '46']);
        self::assertSame(self::ids(0, 45), $this->committed('SELECT id FROM t ORDER BY id'));
    }

    /** @dataProvider mysqlDrivers */
    #[DataProvider('mysqlDrivers')]
    public function test_text_is_utf8_whatever_the_session_is_in(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (s VARCHAR(20))');
        $texts = ['Łódź 🦊', "縗\\' -- "];

        foreach (['latin1', 'utf8', 'gbk'] as $charset) {
            $this->execute('DELETE FROM t');
            $this->db = DriverManager::getConnection($this->parameters() + ['charset' => $charset]);
            $before = $this->settings();
            self::frame([['s' => $texts[0]], ['s' => $texts[1]]])
                ->write($this->table('t'))
                ->run();

            self::assertSame(
                array_map(bin2hex(...), $texts),
                $this->db->fetchFirstColumn('SELECT LOWER(HEX(s)) FROM t'),
            );
            self::assertSame(
                [['s' => $texts[1]]],
                self::read(from_dbal_query($this->db, 'SELECT s FROM t WHERE s = ?', [$texts[1]])),
            );
            self::assertSame($before, $this->settings());
        }
    }

    /**
     * @dataProvider mysqlDrivers
     * @dataProvider pdoMysql
     */
    #[DataProvider('mysqlDrivers')]
    #[DataProvider('pdoMysql')]
    public function test_a_value_that_does_not_fit_is_refused_in_a_lax_session(string $driver): void
    {
        $this->connect(
            $driver,
            'CREATE TABLE t (s VARCHAR(3), w TEXT CHARACTER SET latin1, n TINYINT, d DATE, f DOUBLE, must INT NOT NULL DEFAULT 0)',
        );
        $before = $this->settings();
        $bad = [
            ['s', 'four'],
            ['w', 'Ł'],
            ['n', 300],
            ['n', 1.5],
            ['n', '7 kg'],
            ['d', 'soon'],
            ['f', NAN],
            ['f', INF],
        ];

        foreach ($bad as [$name, $value]) {
            self::assertFails(
                Exception::class,
                $name,
                self::frame([[$name => $value]])->write($this->table('t'))->run(...),
            );
        }

        self::assertFails(
            Exception::class,
            'must',
            self::frame([['must' => 1], ['must' => null]])->write($this->table('t'))->run(...),
        );
        self::assertSame([], $this->committed('SELECT * FROM t'));
        self::assertSame($before, $this->settings());
    }

    /** @dataProvider mysqlDrivers */
    #[DataProvider('mysqlDrivers')]
    public function test_a_timestamp_gets_its_instant_in_any_zone_of_the_session(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (at TIMESTAMP NULL, plain DATETIME, added DATETIME DEFAULT NOW())');
        $instants = [1_705_320_000, 1_729_989_000, 1_729_992_600];
        $rows = array_map(static fn($at) => array_fill_keys(
            ['at', 'plain'],
            new DateTimeImmutable("@{$at}"),
        ), $instants);

        foreach (['SYSTEM', '-03:30'] as $zone) {
            $this->execute('DELETE FROM t', "SET time_zone = '{$zone}'", 'SET timestamp = 1720000000');
            $before = $this->settings();
            self::frame($rows)->write($this->table('t'))->run();

            self::assertSame(
                array_map(static fn($at) => [$at, gmdate('Y-m-d H:i:s', $at), 1], $instants),
                $this->db->fetchAllNumeric('SELECT UNIX_TIMESTAMP(at), plain, added = NOW() FROM t'),
            );
            self::assertSame($before, $this->settings());
        }
    }

    /**
     * @dataProvider mysqlDrivers
     * @dataProvider pdoMysql
     */
    #[DataProvider('mysqlDrivers')]
    #[DataProvider('pdoMysql')]
    public function test_statements_stay_within_the_packet_size(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (s LONGTEXT)');
        $write = fn(int $count, int $bytes) => self::frame(array_fill(0, $count, ['s' => str_repeat("'", $bytes)]))
            ->write($this->table('t'))
            ->run();
        $write(100, 25_000);
        $write(2, 1_000_000);

        self::assertFails(DatabaseException::class, 'max_allowed_packet', static fn() => $write(1, 1 << 20));
        self::assertSame([['bytes' => '4500000']], self::read($this->source('SELECT sum(length(s)) AS bytes FROM t')));
    }

    /** @dataProvider mysqlDrivers */
    #[DataProvider('mysqlDrivers')]
    public function test_a_commit_on_a_lost_connection_is_reported(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (id INT)');
        $id = $this->db->fetchOne('SELECT CONNECTION_ID()');
        $batches = self::frame(self::ids(1))
            ->write($this->transaction($this->table('t')))
            ->get();
        $batches->current();
        $this->connection()->executeStatement("KILL {$id}");

        self::assertFails(Exception::class, [], $batches->next(...));
        self::assertSame([], $this->committed('SELECT * FROM t'));
    }

    private function settings(): array
    {
        $native = $this->db instanceof PDO ? $this->db : $this->db->getNativeConnection();
        $sql = 'SELECT @@character_set_client, @@character_set_results, @@collation_connection, @@sql_mode, @@time_zone';

        return [
            $this->db instanceof PDO ? $this->db->query($sql)->fetchAll() : $this->db->fetchNumeric($sql),
            $native instanceof PDO ? $native->getAttribute(PDO::ATTR_EMULATE_PREPARES) : null,
        ];
    }
}
