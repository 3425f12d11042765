<?php

declare(strict_types=1);

namespace Flow\Tests\CLI;

use Flow\Tests\Database\Server;
use Flow\Tests\Support\Objects\Minio;
use Flow\Tests\Support\Packages;
use PDO;
use PHPUnit\Framework\Attributes\Group;

/** @group once */
#[Group('once')]
final class InspectionTest extends CommandTestCase
{
    public function test_the_parquet_commands_show_rows_layout_and_schema(): void
    {
        self::requireExtension();
        $this->printed('convert orders.csv orders.parquet');

        self::assertSame(
            [['name'], ['string'], ['Ada']],
            self::cells($this->printed('parquet:read:data orders.parquet --columns=name --limit=1')),
        );
        self::assertStringContainsString(
            'OPTIONAL BYTE_ARRAY name (STRING);',
            $this->printed('parquet:read:ddl orders.parquet'),
        );

        $bytes = file_get_contents($this->path('orders.parquet'));
        $cells = self::cells($this->printed(
            'parquet:read:metadata - --columns --row-groups --column-chunks --statistics --page-headers',
            $bytes,
        ));
        $starts = static fn(int $length): array => array_map(static fn(array $row): array => array_slice(
            $row,
            0,
            $length,
        ), $cells);

        self::assertSame(['3', '1', (string) strlen($bytes)], array_slice($cells[1], 2));
        self::assertContains(['name', 'BYTE_ARRAY', 'String', 'OPTIONAL', '0', '1'], $cells);
        self::assertContains(['0', '3'], $starts(2));
        self::assertContains(['0', 'id', 'SNAPPY'], $starts(3));
        self::assertContains(['0', 'name', 'Ada', 'Cy', '0', ''], $cells);
        self::assertContains(['0', 'total', '7.25', '10.5', '1', ''], $cells);
        self::assertContains(['0', 'total', 'DATA_PAGE'], $starts(3));

        $this->file('damaged.parquet', substr_replace($bytes, str_repeat("\xFF", 16), 4, 16));
        $this->refused(
            1,
            'the page header at byte 4 is damaged',
            'parquet:read:metadata damaged.parquet --page-headers',
        );
        $this->refused(1, 'not a whole, valid Parquet file', 'parquet:read:ddl orders.csv');
    }

    public function test_the_database_comes_from_a_file_the_environment_or_a_prompt(): void
    {
        Packages::load('Doctrine/DBAL');
        Packages::need(extension_loaded('pdo_sqlite'), 'pdo_sqlite');
        (new PDO('sqlite:' . $this->path('shop.db')))->exec('CREATE TABLE orders (id INTEGER NOT NULL, note TEXT)');
        $this->file(
            'db.php',
            "<?php return Doctrine\DBAL\DriverManager::getConnection(['driver' => 'pdo_sqlite', 'path' => 'shop.db']);",
        );
        $url = ['FLOW_DB_CONNECTION_STRING' => 'sqlite:///shop.db'];

        self::assertSame(
            [['orders', 'main', '2']],
            array_slice(self::cells($this->printed('db:table:list -c db.php')), 1),
        );
        self::assertSame("schema\n|-- note: ?string\n", $this->printed(
            'db:table:schema orders --db-column=note --output-ascii',
            '',
            $url,
        ));
        self::assertSame(
            "schema\n|-- id: integer\n|-- note: ?string\n",
            $this->call('db:table:schema --output-ascii', "sqlite:///shop.db\norders\n", terminals: [0])[1],
        );
        $this->refused(2, 'FLOW_DB_CONNECTION_STRING', 'db:table:list');
        $this->refused(1, 'customers', 'db:table:schema customers', '', $url);
        $this->refused(1, 'no such file', 'db:table:list', '', ['FLOW_DB_CONNECTION_STRING' => 'sqlite:///typo.db']);
    }

    public function test_postgresql_lists_the_tables_of_a_namespace(): void
    {
        Packages::load('Doctrine/DBAL');
        Packages::need(extension_loaded('pdo_pgsql'), 'pdo_pgsql');
        $server = Server::running();
        $pdo = new PDO("pgsql:{$server->dsn()}");
        $pdo->exec('CREATE DATABASE listed');
        (new PDO("pgsql:{$server->dsn()} dbname=listed"))->exec(
            'CREATE SCHEMA shop; CREATE TABLE shop.a (x int); CREATE TABLE b (y text)',
        );
        $url = ['FLOW_DB_CONNECTION_STRING' => "pgsql://flow@localhost:5432/listed?host={$server->directory}"];

        self::assertSame(
            [
                ['b',      'public', '1'],
                ['shop.a', 'shop',   '1'],
            ],
            array_slice(self::cells($this->printed('db:table:list', '', $url)), 1),
        );
        self::assertSame(
            [['b', 'public', '1']],
            array_slice(self::cells($this->printed('db:table:list --db-namespace=public', '', $url)), 1),
        );
        $pdo->exec('DROP DATABASE listed WITH (FORCE)');
    }

    public function test_an_object_store_is_written_searched_and_inspected(): void
    {
        self::requireExtension();
        [$store, $place] = [Minio::shared()->variables(), Minio::shared()->place()];

        $this->printed("convert orders.csv {$place}/lake/day=1/a.parquet", '', $store);
        $this->printed("convert orders.csv {$place}/table --output-file-format=delta", '', $store);
        $this->refused(1, '--output-overwrite', "convert orders.csv {$place}/table", '', $store);

        self::assertSame("3\n", $this->printed("count {$place}/lake", '', $store));
        self::assertSame("3\n", $this->printed("count {$place}/table", '', $store));
        self::assertStringContainsString('INT64 id', $this->printed(
            "parquet:read:ddl {$place}/lake/day=1/a.parquet",
            '',
            $store,
        ));
    }

    public function test_an_error_leaves_out_the_password(): void
    {
        Packages::load('Doctrine/DBAL');
        $error = $this->refused(1, 'nosuch', 'db:table:list', '', [
            'FLOW_DB_CONNECTION_STRING' => 'nosuch://ada:hunter2@127.0.0.1/shop',
        ]);

        self::assertStringNotContainsString('hunter2', $error);
    }

    public function test_help_completion_and_the_manual_know_every_option(): void
    {
        $commands = json_decode($this->printed('list --format=json'), true)['commands'];
        $manual = file_get_contents(__DIR__ . '/../../docs/cli.md');
        $general = array_column($commands, 'definition', 'name')['_complete']['options'];

        foreach ($commands as $command) {
            foreach (str_contains($command['name'], ':')
                ? [
                    $command['name'],
                    ...array_column(array_diff_key($command['definition']['options'], $general), 'name'),
                ] : [] as $name) {
                self::assertMatchesRegularExpression("/[` ]{$name}[` =]/", $manual);
            }
        }

        self::assertStringContainsString('--output-overwrite', $this->printed('convert --help'));
        self::assertStringContainsString('_complete', $this->printed('completion bash'));
    }
}
