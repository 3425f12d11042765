<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Flow\PostgreSql\Exception\ClientException;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\PostgreSql\from_pgsql_cursor;
use function Flow\ETL\Adapter\PostgreSql\pgsql_client;
use function Flow\ETL\Adapter\PostgreSql\to_pgsql_table;
use function Flow\ETL\DSL\ref;

final class PostgreSqlTest extends DatabaseTestCase
{
    public function test_a_csv_file_is_copied_into_the_columns_that_it_names(): void
    {
        $this->connect('client', 'CREATE TABLE "a.b" (serial SERIAL, name TEXT, id INTEGER)');
        $csv = $this->file(
            'in.csv',
            "id,name\n" . implode('', array_map(static fn($id) => "{$id},n{$id}\n", range(1, 5000))),
        );
        self::flow()->read(from_csv($csv))->write(to_pgsql_table($this->db, 'public."a.b"'))->run();

        self::assertSame(
            [['count' => 5000]],
            $this->committed('SELECT count(*) FROM "a.b" WHERE serial = id AND name = \'n\' || id'),
        );
    }

    public function test_a_bad_row_is_located_and_nothing_is_added(): void
    {
        $this->connect('client', 'CREATE TABLE t (id SMALLINT)');
        $frame = self::frame(self::ids(1, 2, 70_000))
            ->batchSize(1)
            ->write(to_pgsql_table($this->db, 't'));

        self::assertFails(
            ClientException::class,
            ['70000', 'line 3, column id', 'Line 1 of that COPY is row 0'],
            $frame->run(...),
        );
        self::assertSame([], $this->db->fetchAll('SELECT * FROM t'));
    }

    public function test_the_server_computes_only_the_rows_that_are_fetched(): void
    {
        $this->connect('client');
        $source = from_pgsql_cursor(
            $this->db,
            'SELECT 6 / (4 - n) AS id FROM generate_series(1, $1::int) n',
            [9],
        )->withFetchSize(2);

        self::assertSame(
            self::ids(2),
            self::flow()
                ->read($source)
                ->filter(ref('id')->greaterThan(0))
                ->limit(1)
                ->fetch()
                ->toArray(),
        );
        self::assertFails(ClientException::class, 'division by zero', static fn() => self::read($source));
        self::assertSame([], $this->db->fetchAll("SELECT name FROM pg_cursors WHERE name <> ''"));
    }

    public function test_the_client_can_be_used_between_the_batches_of_a_cursor(): void
    {
        $this->connect('client', 'CREATE TABLE t (id INTEGER)');
        $seen = [];

        foreach (self::flow()
            ->read($this->source('SELECT generate_series(1, 3) AS id')->withFetchSize(1))
            ->get() as $rows) {
            $this->db->execute('INSERT INTO t VALUES ($1)', $rows->reduceToArray('id'));
            $seen[] = count($this->committed('SELECT * FROM t'));
        }

        self::assertSame([1, 2, 3], $seen);
    }

    public function test_parameters_are_bound(): void
    {
        $this->connect('client');
        $query = 'SELECT $1::text AS s, $2::boolean AS b, $3::float8 AS f, $4::text[] AS list, $5::int AS nothing';
        $row = ['s' => "'; --", 'b' => false, 'f' => 0.1 + 0.2, 'list' => ['"', null], 'nothing' => null];

        self::assertSame([$row], self::read(from_pgsql_cursor($this->db, $query, array_values($row))));
        self::assertFails(ClientException::class, 'zero byte', fn() => $this->db->fetchAll('SELECT $1', ["a\0b"]));
        self::assertFails(
            ClientException::class,
            '$1 is array',
            fn() => $this->db->fetchAll('SELECT $1', [['a' => 1]]),
        );
    }

    public function test_a_commit_after_a_failed_statement_throws(): void
    {
        $this->connect('client');
        $this->db->beginTransaction();

        self::assertFails(ClientException::class, '"missing"', fn() => $this->db->execute('SELECT * FROM missing'));
        self::assertFails(ClientException::class, 'cannot be committed', $this->db->commit(...));
        self::assertFails(ClientException::class, 'No transaction', $this->db->commit(...));
    }

    public function test_a_lost_connection_is_reported(): void
    {
        $this->connect('client', 'CREATE TABLE t (id INTEGER)');
        $backend = $this->db->fetchAll('SELECT pg_backend_pid() AS pid')[0]['pid'];
        $batches = self::frame(self::ids(1, 2))->batchSize(1)->write(to_pgsql_table($this->db, 't'))->get();
        $batches->current();
        $this->connection()->execute('SELECT pg_terminate_backend($1, 10000)', [$backend]);

        self::assertFails(ClientException::class, 'connection', static fn() => iterator_count($batches));
        self::assertSame([], $this->committed('SELECT * FROM t'));
    }

    public function test_connecting(): void
    {
        $this->connect('client');
        $uri = 'pgsql://flow@:5432/postgres?host=';

        self::assertSame(
            [['one' => '1']],
            pgsql_client($uri . Server::running()->directory)->fetchAll('SELECT 1 AS one'),
        );
        self::assertFails(ClientException::class, $this->path(), fn() => pgsql_client($uri . $this->path()));
    }
}
