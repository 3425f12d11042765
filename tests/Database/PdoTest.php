<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use DateTimeImmutable;
use Exception;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use PDO;
use PDOException;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\PDO\from_pdo;
use function Flow\ETL\Adapter\PDO\to_pdo;
use function Flow\ETL\DSL\binary_schema;
use function Flow\ETL\DSL\bool_schema;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\json_schema;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;
use function Flow\ETL\DSL\time_schema;
use function Flow\ETL\DSL\to_branch;
use function Flow\ETL\DSL\to_callable;
use function Flow\ETL\DSL\uuid_schema;

final class PdoTest extends DatabaseTestCase
{
    private const PRODUCTS = [
        'CREATE TABLE products (sku VARCHAR(20) PRIMARY KEY, name VARCHAR(20) UNIQUE, stock INTEGER CHECK (stock < 100))',
        "INSERT INTO products VALUES ('a', 'Axe', 1), ('b', 'Bolt', 2)",
    ];

    private const BEFORE = [['a', 'Axe', 1], ['b', 'Bolt', 2]];

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_an_upsert_lets_the_last_row_win(string $driver): void
    {
        $this->connect($driver, ...self::PRODUCTS);

        $this->write([['a', 'Adze', 5], ['c', 'Cog', 3], ['a', 'Awl', 6]], $this->table('products')->upsert(['sku']));
        $this->assertProducts([['a', 'Awl', 6], ['b', 'Bolt', 2], ['c', 'Cog', 3]]);

        $this->write([['b', 'Bit', 9], ['d', 'Die', 4]], $this->table('products')->upsert(['sku'], ['stock']));
        $this->assertProducts([['a', 'Awl', 6], ['b', 'Bolt', 9], ['c', 'Cog', 3], ['d', 'Die', 4]]);
    }

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_conflicts_are_skipped_when_asked_or_when_there_is_nothing_to_update(string $driver): void
    {
        $this->connect($driver, ...self::PRODUCTS);
        $this->write([
            ['a', 'Adze', 5],
            ['c', 'Cog', 3],
            ['c', 'Cam', 4],
        ], $this->table('products')->skipConflicts(['sku']));
        self::frame([['sku' => 'b'], ['sku' => 'd']])
            ->write($this->table('products')->upsert(['sku']))
            ->run();

        $this->assertProducts([...self::BEFORE, ['c', 'Cog', 3], ['d', null, null]]);
    }

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_an_upsert_never_overwrites_the_row_that_another_unique_key_finds(string $driver): void
    {
        $this->connect($driver, ...self::PRODUCTS);

        foreach ([
            $this->table('products')->upsert(['sku']),
            $this->table('products')->skipConflicts(['sku']),
        ] as $loader) {
            self::assertFails(
                Exception::class,
                match ($driver) {
                    'PDO mysql' => 'repeats a unique value',
                    'PDO sqlite' => 'UNIQUE',
                    default => 'unique',
                },
                fn() => $this->write([['c', 'Cog', 3], ['z', 'Axe', 50]], $loader),
            );
        }

        $this->assertProducts(self::BEFORE);
    }

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_an_upsert_by_keys_that_are_not_unique_is_refused(string $driver): void
    {
        $this->connect($driver, ...self::PRODUCTS);

        self::assertFails(
            Exception::class,
            $this->isMySql() ? 'no primary key or unique index on just (stock)' : 'ON CONFLICT',
            fn() => $this->write([['c', 'Cog', 1]], $this->table('products')->upsert(['stock'])),
        );
        $this->assertProducts(self::BEFORE);
    }

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_an_update_and_a_delete_go_by_their_keys(string $driver): void
    {
        $this->connect($driver, ...self::PRODUCTS);

        $this->write([
            ['a', 'Adze', 5],
            [null, 'Nil', 0],
            ['z', 'Zip', 0],
            ['a', 'Awl', 6],
        ], $this->table('products')->update(['sku']));
        $this->write([['b', 'Bit', 7]], $this->table('products')->update(['sku'], ['stock']));
        $this->assertProducts([['a', 'Awl', 6], ['b', 'Bolt', 7]]);

        $this->write([
            ['a', 'Other', 6],
            ['b', 'Bolt', 0],
            [null, 'Nil', 7],
        ], $this->table('products')->delete(['sku', 'stock']));
        $this->assertProducts([['b', 'Bolt', 7]]);
    }

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_statements_are_reused_across_batches_without_keeping_values(string $driver): void
    {
        $this->connect($driver);
        $rows = array_map(
            static fn($id) => [
                'id' => $id,
                'n' => ($id % 3) === 0 ? null : -$id,
                's' => ($id % 7) === 0 ? null : "ż{$id}",
                'b' => ($id % 11) === 0 ? null : ($id % 2) === 0,
            ],
            range(1, 2700),
        );
        self::frame($rows)->batchSize(1200)->write($this->table('t')->createTable())->run();
        $read = from_pdo($this->db, 'SELECT * FROM t ORDER BY id')->withTypes(['b' => 'boolean']);

        self::assertSame($rows, self::read($read));
    }

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_one_loader_takes_rows_of_two_schemas(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (a INTEGER, b INTEGER)');
        $loader = $this->table('t');
        self::frame([['a' => 1, 'b' => 2]])
            ->write($loader)
            ->select('b', 'a')
            ->write($loader)
            ->run();

        self::assertSame([['a' => 1, 'b' => 2], ['a' => 1, 'b' => 2]], $this->committed('SELECT * FROM t'));
    }

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_a_created_table_gives_back_every_type(string $driver): void
    {
        $this->connect($driver);
        $schema = schema(
            str_schema('Shipped?'),
            int_schema('n'),
            float_schema('f'),
            decimal_schema('d', 12, 2),
            bool_schema('b'),
            date_schema('day'),
            datetime_schema('at'),
            time_schema('took'),
            uuid_schema('u'),
            json_schema('j'),
            binary_schema('bytes'),
        );
        $frame = self::flow()
            ->read(from_array([array_combine($schema->names(), [
                '007 😀',
                PHP_INT_MAX,
                0.1 + 0.2,
                '19.90',
                true,
                '2024-02-29',
                '2022-12-31T23:59:59.999999Z',
                '08:00:00.654321',
                '123e4567-e89b-42d3-a456-426614174000',
                '{"b":1.0,"a":[]}',
                "\0\xff",
            ])], $schema));
        $frame->write($this->table('t')->createTable())->run();
        $source = $this->source('SELECT * FROM t');
        $read = self::flow()
            ->read($this->isMySql() ? $source->withTypes(['b' => 'boolean', 'u' => 'uuid']) : $source)
            ->fetch();
        $physicals = static fn($rows) => array_map(static fn($column) => $column->physicals(), $rows->columnList());

        self::assertSame($schema->names(), $read->schema()->names());
        self::assertSame($physicals($frame->fetch()), $physicals($read));
    }

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_a_created_table_has_the_keys_and_tells_them_apart_exactly(string $driver): void
    {
        $this->connect($driver);
        $this->write([['a', 'Axe', 1], ['A', 'Awl', 2]], $this->table('products')->createTable()->upsert(['sku']));
        $this->write([['a ', null, 3], ['a', 'Adze', 4]], $this->table('products')->createTable()->upsert(['sku']));
        $this->assertProducts([['A', 'Awl', 2], ['a', 'Adze', 4], ['a ', null, 3]]);

        $other = $this->table('other')->createTable(['sku'])->upsert(['name']);
        $this->write([['a', 'Axe', 1], ['b', 'Axe', 2]], $other);
        self::assertSame([['sku' => 'b']], $this->committed('SELECT sku FROM other'));
        self::assertFails(
            PDOException::class,
            'SQLSTATE[23',
            fn() => $this->write([['b', 'Bolt', 3]], $this->table('other')),
        );
    }

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_the_writes_of_a_run_are_committed_together_or_not_at_all(string $driver): void
    {
        $this->connect($driver, ...self::PRODUCTS);
        $frame = fn(int $stock) => self::products([['c', 'Cog', 3], ['d', 'Die', $stock]])
            ->batchSize(1)
            ->write($this->table('products'))
            ->write(to_branch(ref('stock')->greaterThan(3), $this->table('log')->createTable()));

        self::assertFails(PDOException::class, 'stock', $frame(100)->run(...));
        self::assertFalse($this->db->inTransaction());
        $this->assertProducts(self::BEFORE);

        $frame(4)->run();
        $this->assertProducts([...self::BEFORE, ['c', 'Cog', 3], ['d', 'Die', 4]]);
        self::assertSame([['sku' => 'd']], $this->committed('SELECT sku FROM log'));
    }

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_a_run_without_rows_creates_its_table_and_a_refused_one_leaves_no_transaction(string $driver): void
    {
        $this->connect($driver);
        self::frame(self::ids(1))->filter(lit(false))->write($this->table('t')->createTable())->run();
        self::assertSame([], $this->committed('SELECT id FROM t'));

        self::assertFails(
            PDOException::class,
            'nowhere',
            self::frame(self::ids(1))->write($this->table('nowhere.t')->createTable())->run(...),
        );
        self::assertFalse($this->db->inTransaction());
    }

    public static function errorModes(): iterable
    {
        foreach (array_keys(self::pdoDrivers()) as $driver) {
            foreach ([
                'silent' => PDO::ERRMODE_SILENT,
                'warning' => PDO::ERRMODE_WARNING,
                'exception' => PDO::ERRMODE_EXCEPTION,
            ] as $name => $mode) {
                yield "{$driver}, {$name}" => [$driver, $mode];
            }
        }
    }

    /** @dataProvider errorModes */
    #[DataProvider('errorModes')]
    public function test_the_attributes_and_the_transaction_stay_as_they_were(string $driver, int $mode): void
    {
        $this->connect($driver, ...self::PRODUCTS);
        $attributes =
            [
                PDO::ATTR_ERRMODE => $mode,
                PDO::ATTR_CASE => PDO::CASE_UPPER,
                PDO::ATTR_ORACLE_NULLS => PDO::NULL_TO_STRING,
                PDO::ATTR_STRINGIFY_FETCHES => true,
                PDO::ATTR_DEFAULT_FETCH_MODE => PDO::FETCH_OBJ,
            ]
            + ($this->isSqlite() ? [] : [PDO::ATTR_EMULATE_PREPARES => true])
            + ($this->isMySql() ? [1000 => true] : []);
        array_map($this->db->setAttribute(...), array_keys($attributes), $attributes);
        $assertKept = function () use ($attributes): void {
            self::assertEquals(
                array_values($attributes),
                array_map($this->db->getAttribute(...), array_keys($attributes)),
            );
            self::assertTrue($this->db->inTransaction());
        };
        $this->db->beginTransaction();
        $this->execute("INSERT INTO products VALUES ('c', NULL, 3)");
        $source = $this->source('SELECT * FROM products ORDER BY sku')->withPageSize(1);

        self::assertSame(['sku' => 'c', 'name' => null, 'stock' => 3], self::read($source)[2]);
        self::assertFails(PDOException::class, 'nowhere', fn() => self::read($this->source('SELECT * FROM nowhere')));
        $assertKept();
        self::assertFails(
            PDOException::class,
            'stock',
            self::flow()
                ->read($source)
                ->withColumn('stock', ref('stock')->multiply(50))
                ->write($this->table('products')->upsert(['sku']))
                ->write(to_callable($assertKept))->run(...),
        );
        $assertKept();
        $this->write([['d', 'Die', 4]], $this->table('products'));
        $assertKept();
        $this->assertProducts(self::BEFORE);

        self::assertTrue($this->db->commit());
        $this->assertProducts([...self::BEFORE, ['c', null, 3], ['d', 'Die', 4]]);
    }

    /** @dataProvider errorModes */
    #[DataProvider('errorModes')]
    public function test_a_read_that_breaks_off_is_an_error(string $driver, int $mode): void
    {
        $this->connect(
            $driver,
            'CREATE TABLE t (id BIGINT)',
            'INSERT INTO t VALUES (1), (2), (-9223372036854775807 - 1)',
        );
        $this->db->setAttribute(PDO::ATTR_ERRMODE, $mode);
        $source = $this
            ->source('SELECT abs(id) AS id FROM t')
            ->withSchema(schema(int_schema('id')))
            ->withPageSize(1);

        self::assertFails(
            PDOException::class,
            $this->isSqlite() ? 'overflow' : 'out of range',
            static fn() => self::read($source),
        );
        self::assertSame($mode, $this->db->getAttribute(PDO::ATTR_ERRMODE));
        self::assertCount(3, self::read($this->source('SELECT id FROM t')));
    }

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_parameters_keep_their_types(string $driver): void
    {
        $this->connect($driver, 'CREATE TABLE t (id INTEGER, f DOUBLE PRECISION, s TEXT, b BOOLEAN)');
        self::frame([
            ['id' => 1, 'f' => 1 / 3, 's' => "ż' ?", 'b' => false],
            ['id' => 2, 'f' => 2.5, 's' => ':x', 'b' => true],
        ])
            ->write($this->table('t'))
            ->run();
        $ids = fn(string $where, array $parameters) => self::read(from_pdo(
            $this->db,
            "SELECT id FROM t WHERE {$where}",
            $parameters,
        ));

        self::assertSame(self::ids(1), $ids('f = ? AND s = ? AND b = ? LIMIT ?', [1 / 3, "ż' ?", false, 1]));
        self::assertSame(self::ids(2), $ids('f * 2 > ? /* ? */', [4.5]));
        self::assertSame(
            self::ids(2),
            $ids("s = ':x' AND id + 0 >= :id AND id <= :id AND b = :b", ['id' => 2, ':b' => true]),
        );
        self::assertSame([], $ids('s = ?', [null]));
        self::assertFails(Exception::class, 'parameter', static fn() => $ids('id = ? AND s = ?', [1]));
        self::assertFails(Exception::class, 'parameter', static fn() => $ids('id = :id', ['id' => 1, 'other' => 2]));
        self::assertFails(
            InvalidArgumentException::class,
            ['Parameter "at"', 'DateTimeImmutable'],
            static fn() => $ids('s = :at', ['at' => new DateTimeImmutable()]),
        );
    }

    public function test_sqlite_takes_an_infinite_parameter_after_a_long_comment(): void
    {
        $this->connect('PDO sqlite');
        $source = from_pdo($this->db, 'SELECT /*' . str_repeat('? ', 1_000_000) . '*/ 1e300 < ? AS id', [INF]);

        self::assertSame(self::ids(1), self::read($source));
    }

    public function test_sqlite_nests_in_a_transaction_that_sql_began(): void
    {
        $this->connect('PDO sqlite', ...self::PRODUCTS, ...['BEGIN IMMEDIATE']);
        $this->write([['c', 'Cog', 3]], $this->table('products'));
        $this->execute('ROLLBACK');

        $this->assertProducts(self::BEFORE);
    }

    public function test_a_connection_works_on_after_sqlite_has_rolled_back_by_itself(): void
    {
        $this->connect('PDO sqlite', 'CREATE TABLE t (id INTEGER UNIQUE ON CONFLICT ROLLBACK)');

        self::assertFails(
            PDOException::class,
            'UNIQUE',
            self::frame(self::ids(1, 1))->write($this->table('t'))->run(...),
        );
        self::frame(self::ids(2))->write($this->table('t'))->run();
        self::assertSame(self::ids(2), $this->committed('SELECT id FROM t'));
    }

    public function test_mysql_is_not_made_to_commit_for_the_application(): void
    {
        $this->connect('PDO mysql', ...self::PRODUCTS);
        $this->db->setAttribute(PDO::ATTR_AUTOCOMMIT, false);
        $this->write([['c', 'Cog', 3]], $this->table('products'));
        $this->write([['d', 'Die', 4]], $this->table('products')->createTable());

        self::assertFails(
            DatabaseException::class,
            'commit the open transaction',
            fn() => $this->write([['e', 'Eye', 5]], $this->table('other')->createTable()),
        );
        $this->assertProducts(self::BEFORE);
        $this->db->commit();
        $this->assertProducts([...self::BEFORE, ['c', 'Cog', 3], ['d', 'Die', 4]]);
    }

    public function test_a_commit_that_fails_is_reported_in_silent_mode(): void
    {
        $this->connect('PDO pgsql', 'CREATE TABLE t (id INTEGER UNIQUE DEFERRABLE INITIALLY DEFERRED)');
        $this->db->setAttribute(PDO::ATTR_ERRMODE, PDO::ERRMODE_SILENT);

        self::assertFails(
            PDOException::class,
            'duplicate key',
            self::frame(self::ids(1, 1))->write($this->table('t'))->run(...),
        );
        self::frame(self::ids(2))->write($this->table('t'))->run();
        self::assertSame(self::ids(2), $this->committed('SELECT id FROM t'));
    }

    public function test_it_works_behind_a_pooler(): void
    {
        $this->connect('PDO pgsql', ...self::PRODUCTS);
        self::needProgram('pgbouncer');
        [$this->db, $other] = [
            new PDO('pgsql:' . Server::pooler()->dsn()),
            new PDO('pgsql:' . Server::pooler()->dsn()),
        ];
        // Two transactions at once make the pooler open a second server.
        array_map(static fn($pdo) => $pdo->beginTransaction(), [$this->db, $other]);
        array_map(static fn($pdo) => $pdo->commit(), [$this->db, $other]);
        $source = from_pdo(
            $this->db,
            'SELECT sku, stock + 1 AS stock FROM products WHERE stock > ?',
            [0],
        )->withPageSize(1);
        self::flow()
            ->read($source)
            ->write(to_pdo($other, 'products')->upsert(['sku']))
            ->run();

        $this->assertProducts([['a', 'Axe', 2], ['b', 'Bolt', 3]]);
    }

    public function test_a_write_that_does_not_say_what_is_meant_is_refused(): void
    {
        $this->connect('PDO sqlite', ...self::PRODUCTS);
        $table = fn() => $this->table('products');
        $write = fn($loader) => fn() => $this->write([['c', 'Cog', 3]], $loader);

        self::assertFails(InvalidArgumentException::class, "delete(['id'])", static fn() => $table()->delete([]));
        self::assertFails(
            InvalidArgumentException::class,
            'both upsert() and delete()',
            static fn() => $table()->upsert(['sku'])->delete(['sku']),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'no rows to update',
            $write($table()->update(['sku'])->createTable()),
        );
        self::assertFails(
            InvalidArgumentException::class,
            'no column to set',
            $write($table()->update(['sku'], ['sku'])),
        );
        self::assertFails(SchemaDefinitionNotFoundException::class, 'SKU', $write($table()->upsert(['SKU'])));
        self::assertFails(
            SchemaDefinitionNotFoundException::class,
            'price',
            $write($table()->upsert(['sku'], ['price'])),
        );
        $this->assertProducts(self::BEFORE);
    }

    private static function products(array $rows): object
    {
        return self::frame(array_map(static fn($row) => array_combine(['sku', 'name', 'stock'], $row), $rows));
    }

    private function write(array $rows, object $loader): void
    {
        self::products($rows)->write($loader)->run();
    }

    private function assertProducts(array $expected): void
    {
        self::assertSame($expected, array_map(
            array_values(...),
            $this->committed('SELECT * FROM products ORDER BY sku'),
        ));
    }

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_markup_is_stored_as_its_text(string $driver): void
    {
        $this->connect($driver);
        $markup = '<p id="1">Żółw &amp; ink</p>';
        self::frame([['id' => 1, 'text' => $markup], ['id' => 2, 'text' => null]])
            ->withColumn('document', ref('text')->cast('xml'))
            ->withColumn('element', ref('text')->cast('xml_element'))
            ->write(to_pdo($this->db, 'pages')->createTable())
            ->run();

        self::assertSame(
            [[$markup, $markup], [null, null]],
            array_map(
                array_values(...),
                self::flow()->read(from_pdo($this->db, 'SELECT document, element FROM pages ORDER BY id'))->toArray(),
            ),
        );
    }
}
