<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Doctrine\DBAL\ArrayParameterType;
use Doctrine\DBAL\ParameterType;
use Exception;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\OrderBy;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\Pagination\Order;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\ParametersSet;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\Table;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Doctrine\from_dbal_key_set_qb;
use function Flow\ETL\Adapter\Doctrine\from_dbal_limit_offset;
use function Flow\ETL\Adapter\Doctrine\from_dbal_limit_offset_qb;
use function Flow\ETL\Adapter\Doctrine\from_dbal_queries;
use function Flow\ETL\Adapter\Doctrine\from_dbal_query;
use function Flow\ETL\Adapter\Doctrine\pagination_key_asc;
use function Flow\ETL\Adapter\Doctrine\pagination_key_desc;
use function Flow\ETL\Adapter\Doctrine\pagination_key_set;
use function Flow\Types\DSL\type_decimal;

final class DbalReadTest extends DatabaseTestCase
{
    private const TABLE = [
        'CREATE TABLE t (id INTEGER, "the group" TEXT, score FLOAT)',
        "INSERT INTO t VALUES (3, 'a', 0.5), (1, 'b', 2.5), (5, 'a', 1.5), (2, 'a', NULL), (4, 'b', 10)",
    ];

    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_queries_take_parameters(string $driver): void
    {
        $this->connect($driver, ...self::TABLE);
        $in = from_dbal_query(
            $this->db,
            'SELECT id FROM t WHERE id IN (:ids) ORDER BY id',
            ['ids' => [1, 4, 5]],
            ['ids' => ArrayParameterType::INTEGER],
        );
        $each = from_dbal_queries(
            $this->db,
            'SELECT id FROM t WHERE "the group" = ? ORDER BY id LIMIT ?',
            new ParametersSet(['none', 1], ['b', 9], ['a', 2]),
            [ParameterType::STRING, ParameterType::INTEGER],
        );

        self::assertSame(self::ids(1, 4, 5), self::read($in->withPageSize(2)));
        self::assertSame(self::ids(1, 4, 2, 3), self::read($each));
    }

    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_some_columns_take_other_types(string $driver): void
    {
        $this->connect($driver, ...self::TABLE);
        $source = from_dbal_query($this->db, 'SELECT id, score FROM t WHERE id = 1');

        self::assertSame(
            [['id' => 1, 'score' => '2.50']],
            self::read($source->withTypes(['score' => type_decimal(5, 2)])),
        );
    }

    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_limit_and_offset(string $driver): void
    {
        $this->connect($driver, ...self::TABLE);
        $order = [new OrderBy('the group', Order::DESC), new OrderBy('id')];
        $builder = $this->db
            ->createQueryBuilder()
            ->select('id')
            ->from('t')
            ->orderBy('id')
            ->setFirstResult(1)
            ->setMaxResults(3);

        self::assertSame(
            self::ids(1, 4, 2, 3, 5),
            self::read(from_dbal_limit_offset($this->db, new Table('t', ['id']), $order, page_size: 2)),
        );
        self::assertSame(
            [1, 2, 3],
            array_column(self::read(from_dbal_limit_offset($this->db, 't', 'id', 2, maximum: 3)), 'id'),
        );
        self::assertSame(self::ids(2, 3, 4), self::read(from_dbal_limit_offset_qb($this->db, $builder, page_size: 2)));
        self::assertFails(
            InvalidArgumentException::class,
            'Without an order',
            fn() => from_dbal_limit_offset($this->db, 't', []),
        );
        self::assertFails(Exception::class, 'typo', fn() => self::read(from_dbal_limit_offset($this->db, 't', 'typo')));
    }

    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_key_sets(string $driver): void
    {
        $this->connect($driver, ...self::TABLE);
        $read = fn($builder, ...$keys) => self::read(from_dbal_key_set_qb(
            $this->db,
            $builder,
            pagination_key_set(...$keys),
        )->withPageSize(2));
        $all = $this->db->createQueryBuilder()->select('id')->from('t');
        $named = (clone $all)->where('id <> :id')->setParameter('id', 2);
        $positional = (clone $all)->where('id <> ?')->setParameter(0, 2);

        self::assertSame(
            self::ids(5, 3, 2, 4, 1),
            $read($all, pagination_key_asc('"the group"'), pagination_key_desc('t.id', ParameterType::INTEGER)),
        );
        self::assertSame(self::ids(1, 3, 4, 5), $read($positional, pagination_key_asc('id + 1')));
        self::assertSame(self::ids(3, 5, 1, 4), $read($named, pagination_key_asc('score * 1')));
        self::assertFails(DatabaseException::class, 'is null', static fn() => $read($all, pagination_key_asc('score')));
        self::assertFails(
            DatabaseException::class,
            'same pagination keys',
            static fn() => $read($all, pagination_key_asc('"the group"')),
        );
    }

    /** @dataProvider drivers */
    #[DataProvider('drivers')]
    public function test_a_query_is_read_page_by_page_and_anew_in_each_run(string $driver): void
    {
        $this->connect($driver, ...self::TABLE);
        $frame = self::flow()->read($this->source('SELECT * FROM t')->withPageSize(2));

        self::assertSame([2, 2, 1], array_map(count(...), iterator_to_array($frame->get(), false)));
        $this->execute('DELETE FROM t');
        self::assertSame(0, $frame->count());
    }
}
