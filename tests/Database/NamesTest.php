<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Exception;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\Table;
use Flow\ETL\Foundation\Exception\DatabaseException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\Doctrine\from_dbal_limit_offset;
use function Flow\ETL\Adapter\Doctrine\mysql_insert_options;
use function Flow\ETL\Adapter\Doctrine\postgresql_insert_options;
use function Flow\ETL\Adapter\Doctrine\postgresql_update_options;
use function Flow\ETL\Adapter\Doctrine\sqlite_insert_options;
use function Flow\ETL\Adapter\Doctrine\to_dbal_schema_table;
use function Flow\ETL\Adapter\Doctrine\to_dbal_table_delete;
use function Flow\ETL\Adapter\Doctrine\to_dbal_table_insert;
use function Flow\ETL\Adapter\Doctrine\to_dbal_table_update;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;

final class NamesTest extends DatabaseTestCase
{
    private const NAMES = [
        'Shipped?',
        'at :noon',
        'x--y',
        "o'clock",
        'back\\',
        'why?',
        'a"?',
        'b`?',
        '/* ?',
        '??',
        '#?',
        'żółw?',
    ];

    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_names_that_look_like_placeholders_work_in_every_statement(string $driver): void
    {
        $this->connect($driver);
        $this->isMySql() && $this->execute('SET NAMES utf8mb4');
        $this->create('who? :x \\', self::NAMES, 'VARCHAR(20)', 'UNIQUE (' . $this->quoted('back\\') . ')');
        $this->isMySql() && $this->execute('SET NAMES latin1');
        $table = 'who? :x \\';
        $row = static fn(string $key, string $value) => ['back\\' => $key] + array_fill_keys(self::NAMES, $value);
        $upsert = match (true) {
            $this->isMySql() => mysql_insert_options(upsert: true),
            $this->isSqlite() => sqlite_insert_options(conflict_columns: ['back\\']),
            default => postgresql_insert_options(conflict_columns: ['back\\']),
        };

        self::frame([$row('a', '`'), $row('b', "'"), $row('c', '*/ "')])
            ->write($this->table($table))
            ->run();
        self::frame([$row('a', '`) -- ')])
            ->write(to_dbal_table_insert($this->db, $table, $upsert))
            ->run();
        self::frame([$row('b', '\\')])
            ->write(to_dbal_table_update($this->db, $table, postgresql_update_options(['back\\'])))
            ->run();
        self::frame([$row('c', '*/ "')])
            ->write(to_dbal_table_delete($this->db, $table))
            ->run();

        self::assertEquals(
            [$row('a', '`) -- '), $row('b', '\\')],
            self::read(from_dbal_limit_offset($this->db, new Table($table, self::NAMES), ['back\\', 'why?'])),
        );
    }

    /**
     * @dataProvider drivers
     * @dataProvider pdoDrivers
     */
    #[DataProvider('drivers')]
    #[DataProvider('pdoDrivers')]
    public function test_a_header_cannot_turn_cells_into_sql(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE notes (body TEXT)');
        // Spliced into the list of columns, the first cell would make a whole statement.
        $this->isMySql() && $this->execute("ALTER TABLE notes ADD `'x` TEXT");
        $frame = self::frame([['?-- ' => 'x`) VALUES (0x6869); -- ']]);

        self::assertFails(Exception::class, '?-- ', $frame->write($this->table('notes'))->run(...));
        self::assertSame([], $this->committed('SELECT * FROM notes'));
    }

    /**
     * @dataProvider dbalDrivers
     * @dataProvider pdoDrivers
     */
    #[DataProvider('dbalDrivers')]
    #[DataProvider('pdoDrivers')]
    public function test_a_name_with_a_zero_byte_is_refused(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (a TEXT)');

        self::assertFails(
            DatabaseException::class,
            'zero byte',
            self::frame([["a\0b" => 'x']])->write($this->table('t'))->run(...),
        );
    }

    public function test_a_name_that_pdo_cannot_be_kept_from_misreading_is_refused(): void
    {
        $this->connect('pdo_mysql', 'CREATE TABLE t (a TEXT)');

        self::assertFails(
            DatabaseException::class,
            ['"*/?"', 'Rename'],
            self::frame([['*/?' => 'x']])->write($this->table('t'))->run(...),
        );
    }

    /** @dataProvider dbalDrivers */
    #[DataProvider('dbalDrivers')]
    public function test_the_name_of_a_described_table_stays_a_name(string $driver): void
    {
        $this->connect($driver);
        $this->db->createSchemaManager()->createTable(to_dbal_schema_table(schema(int_schema('id')), 'sales (old)'));
        self::frame(self::ids(4))->write($this->table('sales (old)'))->run();

        self::assertSame(self::ids(4), $this->committed('SELECT * FROM "sales (old)"'));
    }

    /** Through the driver's plainest call, in which nothing looks for placeholders. */
    private function create(string $table, array $names, string $type, string $constraint): void
    {
        $columns = implode(', ', array_map(fn($name) => "{$this->quoted($name)} {$type}", $names));
        $this->execute("CREATE TABLE {$this->quoted($table)} ({$columns}, {$constraint})");
    }

    private function quoted(string $name): string
    {
        return $this->db->getDatabasePlatform()->quoteSingleIdentifier($name);
    }
}
