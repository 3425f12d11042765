<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Doctrine\DBAL\Exception\UniqueConstraintViolationException;
use Exception;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Doctrine\mysql_insert_options;
use function Flow\ETL\Adapter\Doctrine\postgresql_insert_options;
use function Flow\ETL\Adapter\Doctrine\postgresql_update_options;
use function Flow\ETL\Adapter\Doctrine\sqlite_insert_options;
use function Flow\ETL\Adapter\Doctrine\to_dbal_table_delete;
use function Flow\ETL\Adapter\Doctrine\to_dbal_table_insert;
use function Flow\ETL\Adapter\Doctrine\to_dbal_table_update;
use function Flow\ETL\DSL\lit;

final class DbalWriteTest extends DatabaseTestCase
{
    private const TABLE = [
        'CREATE TABLE "t\'" (id INTEGER, "a""" TEXT, n INTEGER, CONSTRAINT "the key" PRIMARY KEY (id))',
        'INSERT INTO "t\'" VALUES (1, \'old\', 10), (2, \'old\', 20)',
    ];

    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_upsert_takes_the_last_row_of_a_key(string $driver): void
    {
        $this->connect($driver, ...self::TABLE);
        $options = match (true) {
            $this->isMySql() => mysql_insert_options(upsert: true, update_columns: ['a"']),
            $this->isSqlite() => sqlite_insert_options(conflict_columns: ['id'], update_columns: ['a"']),
            default => postgresql_insert_options(conflict_columns: ['id'], update_columns: ['a"']),
        };
        $this->write(
            [[2, 'first', 0], [3, 'new', 30], [2, 'last', 0]],
            to_dbal_table_insert($this->db, "t'", $options),
        );

        $this->assertTable([[1, 'old', 10], [2, 'last', 20], [3, 'new', 30]]);
    }

    public function test_upsert_by_constraint(): void
    {
        $this->connect('pdo_pgsql', ...self::TABLE);
        $this->write(
            [[2, 'first', 1], [2, 'new', 0]],
            to_dbal_table_insert($this->db, "t'", postgresql_insert_options(constraint: 'the key')),
        );

        $this->assertTable([[1, 'old', 10], [2, 'new', 0]]);
    }

    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_conflicts_are_skipped_on_request(string $driver): void
    {
        $this->connect($driver, ...self::TABLE);
        $options = match (true) {
            $this->isMySql() => mysql_insert_options(skip_conflicts: true),
            $this->isSqlite() => sqlite_insert_options(skip_conflicts: true),
            default => postgresql_insert_options(skip_conflicts: true),
        };
        $this->write([[2, 'new', 0], [3, 'new', 30]], to_dbal_table_insert($this->parameters(), "t'", $options));

        $this->assertTable([[1, 'old', 10], [2, 'old', 20], [3, 'new', 30]]);
    }

    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_update(string $driver): void
    {
        $this->connect($driver, ...self::TABLE);
        $this->write(
            [[1, 'first', 1], [9, 'none', 9], [1, "it's", null]],
            to_dbal_table_update($this->db, "t'", postgresql_update_options(['id'])),
        );
        $this->write([[0, 'old', 7]], to_dbal_table_update($this->db, "t'", postgresql_update_options(['a"'], ['n'])));

        $this->assertTable([[1, "it's", null], [2, 'old', 7]]);
    }

    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_delete_matches_all_columns(string $driver): void
    {
        $this->connect($driver, ...self::TABLE);
        $this->write([[1, 'old', 10], [2, 'old', 21], [2, null, 20]], to_dbal_table_delete($this->db, "t'"));

        self::assertFails(
            Exception::class,
            'typo',
            self::frame([['typo' => 'typo']])->write(to_dbal_table_delete($this->db, "t'"))->run(...),
        );
        $this->assertTable([[2, 'old', 20]]);
    }

    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_a_batch_may_have_more_cells_than_a_statement_has_parameters(string $driver): void
    {
        $names = array_map(static fn($number) => "c{$number}", range(1, 70));
        $this->connect($driver, 'CREATE TABLE t (' . implode(' INTEGER, ', $names) . ' INTEGER, UNIQUE (c1))');
        $frame = self::frame(array_map(static fn($id) => array_fill_keys($names, $id), range(1, 1000)))->collect();
        $frame->write($this->table('t'))->run();
        $frame
            ->withColumn('c70', lit(2))
            ->write(to_dbal_table_update($this->db, 't', postgresql_update_options(['c1'])))
            ->run();
        self::assertSame([['total' => 1000]], $this->committed('SELECT count(*) AS total FROM t WHERE c70 = 2'));

        $frame->drop('c70')->write(to_dbal_table_delete($this->db, 't'))->run();
        self::assertSame([], $this->committed('SELECT * FROM t'));
    }

    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_outside_a_transaction_each_batch_is_committed_whole(string $driver): void
    {
        $this->connect($driver, ...self::TABLE);

        self::assertFails(
            UniqueConstraintViolationException::class,
            [],
            self::frame(self::ids(3, 4, 5, 1))
                ->batchSize(2)
                ->write($this->table("t'"))->run(...),
        );
        self::assertSame(self::ids(1, 2, 3, 4), $this->committed('SELECT id FROM "t\'" ORDER BY id'));
    }

    public function test_options_that_make_no_sense_are_refused(): void
    {
        $this->connect('pdo_sqlite', ...self::TABLE);
        $insert = fn($options) => self::frame(self::ids(1))
            ->write(to_dbal_table_insert($this->db, "t'", $options))
            ->run();

        self::assertFails(
            InvalidArgumentException::class,
            'needs an upsert',
            static fn() => sqlite_insert_options(update_columns: ['n']),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'do not suit',
            static fn() => $insert(mysql_insert_options(upsert: true)),
        );
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            '"n"',
            static fn() => $insert(sqlite_insert_options(null, ['id'], ['n'])),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'primary_key_columns',
            fn() => to_dbal_table_update($this->db, 't'),
        );
    }

    private function write(array $rows, object $loader): void
    {
        self::frame(array_map(static fn($row) => array_combine(['id', 'a"', 'n'], $row), $rows))
            ->write($loader)
            ->run();
    }

    private function assertTable(array $rows): void
    {
        self::assertSame($rows, array_map(array_values(...), $this->committed('SELECT * FROM "t\'" ORDER BY id')));
    }
}
