<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use PDO;
use PHPUnit\Framework\Attributes\DataProvider;

use function Flow\ETL\Adapter\PDO\from_pdo;
use function Flow\ETL\DSL\binary_schema;
use function Flow\ETL\DSL\date_schema;
use function Flow\ETL\DSL\datetime_schema;
use function Flow\ETL\DSL\decimal_schema;
use function Flow\ETL\DSL\float_schema;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\int_schema;
use function Flow\ETL\DSL\schema;
use function Flow\ETL\DSL\str_schema;

final class PdoSettingsTest extends DatabaseTestCase
{
    public static function settings(): iterable
    {
        $odd = [
            PDO::ATTR_CASE => PDO::CASE_LOWER,
            PDO::ATTR_ORACLE_NULLS => PDO::NULL_EMPTY_STRING,
            PDO::ATTR_STRINGIFY_FETCHES => true,
        ];
        [$emulated, $native] = [[PDO::ATTR_EMULATE_PREPARES => true], [PDO::ATTR_EMULATE_PREPARES => false]];

        yield 'SQLite' => ['PDO sqlite', $odd];
        yield 'MySQL, table names' => ['PDO mysql', [PDO::ATTR_FETCH_TABLE_NAMES => true] + $odd];
        yield 'MySQL, latin1' => ['PDO mysql', $emulated, 'SET NAMES latin1'];
        yield 'MySQL, unbuffered' => ['PDO mysql', [1000 => false] + $native];
        yield 'MySQL, national strings' => [
            'PDO mysql',
            [PDO::ATTR_DEFAULT_STR_PARAM => PDO::PARAM_STR_NATL] + $emulated,
            'SET NAMES utf8mb4',
        ];
        yield 'MySQL, other quoting' => [
            'PDO mysql',
            $emulated,
            "SET NAMES utf8mb4, sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'",
        ];
        yield 'MySQL, as Laravel' => [
            'PDO mysql',
            $native,
            "SET NAMES 'utf8mb4' COLLATE 'utf8mb4_unicode_ci', time_zone = '+02:00', SESSION sql_mode = "
                . "'ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION'",
        ];
        yield 'PostgreSQL, emulated in latin1' => ['PDO pgsql', $emulated + $odd, "SET NAMES 'latin1'"];
        yield 'PostgreSQL, as Laravel' => [
            'PDO pgsql',
            $native,
            "SET NAMES 'utf8'; SET TIME ZONE 'Asia/Kolkata'; SET search_path TO \"public\"",
        ];
    }

    /** @dataProvider settings */
    #[DataProvider('settings')]
    public function test_no_setting_changes_the_rows_or_is_changed(
        string $driver,
        array $attributes,
        string ...$setUp,
    ): void {
        $this->connect($driver, ...$setUp);
        array_map($this->db->setAttribute(...), array_keys($attributes), $attributes);
        $own = fn() => $this->db->query("SELECT 1 AS One, '' AS blank, length('é') AS n FROM (SELECT 1) q")->fetchAll();
        $before = $own();
        $schema = schema(
            str_schema('Sku'),
            int_schema('n', true),
            float_schema('f', true),
            decimal_schema('d', 12, 2, true),
            date_schema('day', true),
            datetime_schema('at', true),
            binary_schema('bytes', true),
        );
        $key = "é😀\\' ?";
        $frame = self::flow()->read(from_array(array_map(static fn($row) => array_combine($schema->names(), $row), [
            ['', null, null, null, null, null, null],
            ['a', 0, 1e25, '0.00', '1969-12-31', '1969-12-31T23:59:59Z', ''],
            [$key, PHP_INT_MIN, 0.1 + 0.2, '-19.90', '2024-02-29', '2024-06-01T01:02:03.000004+02:00', "\0\xff\\'"],
        ]), $schema));
        $frame->write($this->table('t')->createTable()->upsert(['Sku']))->run();
        $frame
            ->write($this->table('t')->upsert(['Sku'], ['Sku', 'n']))
            ->write($this->table('t')->update(['Sku']))
            ->run();
        $sku = $this->isMySql() ? 'Sku' : '"Sku"';
        $read = self::flow()
            ->read(from_pdo($this->db, "SELECT * FROM t WHERE {$sku} IN ('', 'a', ?) ORDER BY 1", [$key]))
            ->fetch();
        $physicals = static fn($rows) => array_map(static fn($column) => $column->physicals(), $rows->columnList());

        self::assertSame($schema->names(), $read->schema()->names());
        self::assertSame($physicals($frame->fetch()), $physicals($read));
        self::assertSame($before, $own());
    }

    /** @dataProvider pdoDrivers */
    #[DataProvider('pdoDrivers')]
    public function test_a_key_of_another_type_finds_just_its_row(string $driver): void
    {
        $this->connect(
            $driver,
            'CREATE TABLE t (id BIGINT, code VARCHAR(20), n INTEGER)',
            "INSERT INTO t VALUES (9007199254740992, '7', 0), (9007199254740993, '07', 0), (1, '8', 0), (9007199254740995, '08', 0), (9007199254740996, '9', 0)",
        );
        self::frame([['id' => '9007199254740993', 'n' => 1], ['id' => '5', 'n' => 1]])
            ->write($this->table('t')->update(['id']))
            ->run();
        self::frame([['code' => 7, 'n' => 2], ['code' => 5, 'n' => 2]])
            ->write($this->table('t')->update(['code']))
            ->run();
        self::frame([['code' => 8], ['code' => 5]])
            ->write($this->table('t')->delete(['code']))
            ->run();
        self::frame([['id' => '9007199254740995'], ['id' => '5']])
            ->write($this->table('t')->delete(['id']))
            ->run();

        self::assertSame(
            [['code' => '7', 'n' => 2], ['code' => '07', 'n' => 1], ['code' => '9', 'n' => 0]],
            $this->committed('SELECT code, n FROM t ORDER BY id'),
        );
    }
}
