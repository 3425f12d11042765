<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Flow\ETL\Adapter\Doctrine\IO\Extractor\ParametersSet;
use Flow\ETL\Foundation\Exception\DatabaseException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Doctrine\from_dbal_key_set_qb;
use function Flow\ETL\Adapter\Doctrine\from_dbal_limit_offset;
use function Flow\ETL\Adapter\Doctrine\from_dbal_queries;
use function Flow\ETL\Adapter\Doctrine\from_dbal_query;
use function Flow\ETL\Adapter\Doctrine\pagination_key_asc;
use function Flow\ETL\Adapter\Doctrine\pagination_key_set;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;

final class DbalFloatsTest extends DatabaseTestCase
{
    public static function dbalPostgresDrivers(): array
    {
        return array_intersect_key(self::dbalDrivers(), self::postgresDrivers());
    }

    /** @dataProvider dbalPostgresDrivers */
    #[DataProvider('dbalPostgresDrivers')]
    public function test_every_reader_keeps_nan_and_the_infinities(string $driver): void
    {
        $this->connect(
            $driver,
            'CREATE DOMAIN ratio AS real',
            'CREATE TABLE t (f float8, "a ""?""" ratio, n int)',
            "INSERT INTO t SELECT f, f, 1 FROM unnest('{NaN,10,Infinity,9,-Infinity,0}'::float8[]) f",
        );
        $builder = $this->db
            ->createQueryBuilder()
            ->select('*')
            ->from('t')
            ->where('n = :n')
            ->setParameter('n', 1);
        $byKey = fn() => from_dbal_key_set_qb($this->db, $builder, pagination_key_set(pagination_key_asc('f')));
        $sources = [
            'query' => from_dbal_query($this->db, 'SELECT * FROM t WHERE n = ? ORDER BY f; ', [1]),
            'queries' => from_dbal_queries(
                $this->db,
                'SELECT * FROM t WHERE n = ? ORDER BY f',
                new ParametersSet([0], [1]),
            ),
            'offset' => from_dbal_limit_offset($this->db, 't', 'f', page_size: 4),
            'keys' => $byKey()->withPageSize(1),
            'keys in one page' => $byKey()->withPageSize(PHP_INT_MAX),
        ];
        $expected = array_map(static fn(float $value) => ['f' => $value, 'a "?"' => $value, 'n' => 1], [
            -INF,
            0.0,
            9.0,
            10.0,
            INF,
            NAN,
        ]);

        foreach ($sources as $name => $source) {
            self::assertSame(var_export($expected, true), var_export(self::read($source), true), $name);
        }
    }

    /** @dataProvider dbalPostgresDrivers */
    #[DataProvider('dbalPostgresDrivers')]
    public function test_nan_does_not_become_a_declared_integer(string $driver): void
    {
        $this->connect($driver);
        $source = $this->source("SELECT CAST('NaN' AS float8) AS x")->withSchema(schema(int_schema('x')));

        self::assertFails(DatabaseException::class, 'Column "x", row 0', static fn() => self::read($source));
    }
}
