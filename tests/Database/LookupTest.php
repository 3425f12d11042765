<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Flow\ETL\Adapter\Doctrine\IO\Extractor\LiteralParameter;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\Order;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\OrderBy;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\Parameter;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;

use function Flow\ETL\Adapter\Doctrine\dbal_extractor_factory;
use function Flow\ETL\Adapter\Doctrine\from_dbal_limit_offset;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class LookupTest extends DatabaseTestCase
{
    private const TABLE = [
        'CREATE TABLE t (id INTEGER, name VARCHAR(9))',
        "INSERT INTO t VALUES (0, 'zero'), (1, 'one'), (2, 'two'), (3, 'three')",
    ];

    /** @dataProvider dbalDrivers */
    public function test_each_batch_is_joined_with_the_rows_of_its_keys(string $driver): void
    {
        $this->connect($driver, ...self::TABLE);
        $factory = dbal_extractor_factory(
            $this->db,
            'SELECT id, name FROM t WHERE id IN (:ids) AND name <> :unwanted',
            Parameter::ints('ids', ref('id')),
            new LiteralParameter('unwanted', 'two'),
        );
        $frame = self::frame([['id' => null], ['id' => null], ...self::ids(1, 1, 2, 9, 3)])->batchSize(2);

        self::assertSame(
            [null, null, 'one', 'one', null, null, 'three'],
            $frame
                ->joinEach($factory, join_on(['id' => 'id']))
                ->fetch()
                ->reduceToArray('name'),
        );
    }

    public function test_text_keys_are_sent_as_text_and_never_as_zero(): void
    {
        $this->connect('pdo_sqlite', ...self::TABLE);
        $joined = fn(Parameter $keys) => self::frame([['name' => 'two']])
            ->joinEach(
                dbal_extractor_factory(
                    $this->parameters(),
                    'SELECT id, name FROM t WHERE name IN (:keys)',
                    $keys,
                )->withSchema(schema(str_schema('id'), str_schema('name'))),
                join_on(['name' => 'name']),
            )
            ->fetch()
            ->toArray(false);

        self::assertSame([['two', '2']], $joined(Parameter::strings('keys', ref('name'))));
        self::assertSame([['two', '2']], $joined(Parameter::asciis('keys', ref('name'))));
        self::assertFails(
            InvalidArgumentException::class,
            [':keys', 'two'],
            static fn() => $joined(Parameter::ints('keys', ref('name'))),
        );
    }

    public function test_an_order_takes_the_enum_beside_it(): void
    {
        $this->connect('pdo_sqlite', ...self::TABLE);

        self::assertSame(
            [3, 2, 1, 0],
            array_column(self::read(from_dbal_limit_offset($this->db, 't', new OrderBy('id', Order::DESC))), 'id'),
        );
    }
}
