<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Flow\ETL\IO\Extractor;
use Flow\PostgreSql\Client\Client;
use PDO;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Doctrine\from_dbal_key_set_qb;
use function Flow\ETL\Adapter\Doctrine\pagination_key_asc;
use function Flow\ETL\Adapter\Doctrine\pagination_key_set;
use function Flow\ETL\Adapter\PostgreSql\from_pgsql_key_set;
use function Flow\ETL\Adapter\PostgreSql\pgsql_pagination_key_asc;
use function Flow\ETL\Adapter\PostgreSql\pgsql_pagination_key_set;

final class LargeRowsTest extends DatabaseTestCase
{
    /**
     * @dataProvider drivers
     * @dataProvider pdoDrivers
     */
    #[DataProvider('drivers')]
    #[DataProvider('pdoDrivers')]
    public function test_large_rows_are_fetched_a_few_at_a_time_unless_a_page_size_is_given(string $driver): void
    {
        $ids = implode('), (', range(1, 200));
        $this->connect($driver, 'CREATE TABLE t (id INT PRIMARY KEY)', "INSERT INTO t VALUES ({$ids})");
        $text = $this->isSqlite() ? 'hex(zeroblob(131072))' : "repeat('0', 262144)";

        $query = $this->source("SELECT id, {$text} AS body FROM t ORDER BY id");

        foreach ($this->db instanceof PDO ? [$query] : [$query, $this->keySet($text)] as $source) {
            [$batches, $before, $most] = [[], memory_get_usage(), 0];

            foreach (self::flow()->read($source)->get() as $rows) {
                $batches[] = $rows->reduceToArray('id');
                $most = max($most, memory_get_usage() - $before);
            }

            unset($rows);
            self::assertSame(array_chunk(range(1, 200), 32), $batches);
            // All rows take 50 MiB.
            self::assertLessThan(40 << 20, $most);
        }

        self::assertCount(40, self::flow()->read($source->withPageSize(40))->get()->current());
    }

    private function keySet(string $text): Extractor
    {
        return $this->db instanceof Client
            ? from_pgsql_key_set(
                $this->db,
                "SELECT id, {$text} AS body FROM t",
                pgsql_pagination_key_set(pgsql_pagination_key_asc('id')),
            )
            : from_dbal_key_set_qb(
                $this->db,
                $this->db->createQueryBuilder()->select('id', "{$text} AS body")->from('t'),
                pagination_key_set(pagination_key_asc('id')),
            );
    }
}
