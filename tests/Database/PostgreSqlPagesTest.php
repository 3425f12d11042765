<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;

use function Flow\ETL\Adapter\PostgreSql\from_pgsql_key_set;
use function Flow\ETL\Adapter\PostgreSql\from_pgsql_limit_offset;
use function Flow\ETL\Adapter\PostgreSql\pgsql_pagination_key_asc;
use function Flow\ETL\Adapter\PostgreSql\pgsql_pagination_key_desc;
use function Flow\ETL\Adapter\PostgreSql\pgsql_pagination_key_set;

final class PostgreSqlPagesTest extends DatabaseTestCase
{
    private const QUERY = 'SELECT n AS id, (n % 3)::real / 10 AS "a""b", NULLIF(n, 5) AS gap FROM generate_series(1, $1::int) n';

    public function test_pages_by_offset_give_each_row_once_and_keep_the_limit_of_the_query(): void
    {
        $this->connect('client');

        foreach ([1, 2, 3, PHP_INT_MAX] as $size) {
            $source = from_pgsql_limit_offset($this->db, self::QUERY . ' order by id desc limit 4 offset 1;', [7]);

            self::assertSame([6, 5, 4, 3], array_column(self::read($source->withPageSize($size)), 'id'));
        }

        self::assertFails(
            InvalidArgumentException::class,
            'unique key',
            fn() => from_pgsql_limit_offset($this->db, self::QUERY),
        );
    }

    public function test_pages_by_key_follow_keys_of_mixed_directions(): void
    {
        $this->connect('client');
        $keys = pgsql_pagination_key_set(pgsql_pagination_key_desc('a"b'), pgsql_pagination_key_asc('id'));

        foreach ([1, 2, 7, PHP_INT_MAX] as $size) {
            $source = from_pgsql_key_set($this->db, self::QUERY, $keys, [7]);

            self::assertSame([2, 5, 1, 4, 7, 3, 6], array_column(self::read($source->withPageSize($size)), 'id'));
        }

        self::assertSame([], self::read(from_pgsql_key_set($this->db, self::QUERY, $keys, [0])));
    }

    public function test_keys_that_would_lose_rows_are_refused(): void
    {
        $this->connect('client');

        foreach (['gap' => 'is null', 'a"b' => 'same pagination keys'] as $column => $message) {
            $source = from_pgsql_key_set(
                $this->db,
                self::QUERY,
                pgsql_pagination_key_set(pgsql_pagination_key_asc($column)),
                [7],
            );

            self::assertFails(DatabaseException::class, $message, static fn() => self::read($source->withPageSize(1)));
        }
    }
}
