<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\DriverManager;
use Flow\ETL\API\DataFrame;
use Flow\ETL\IO\Extractor;
use Flow\PostgreSql\Client\Client;
use Flow\Tests\Support\FlowTestCase;
use Flow\Tests\Support\Packages;
use PDO;

use function Flow\ETL\Adapter\Doctrine\from_dbal_query;
use function Flow\ETL\Adapter\Doctrine\to_dbal_table_insert;
use function Flow\ETL\Adapter\Doctrine\to_dbal_transaction;
use function Flow\ETL\Adapter\PDO\from_pdo;
use function Flow\ETL\Adapter\PDO\to_pdo;
use function Flow\ETL\Adapter\PostgreSql\from_pgsql_cursor;
use function Flow\ETL\Adapter\PostgreSql\to_pgsql_table;
use function Flow\ETL\Adapter\PostgreSql\to_pgsql_transaction;
use function Flow\ETL\DSL\from_array;
use function Flow\PostgreSql\DSL\pgsql_client;

/** Gives each test an empty database. A driver is one of DBAL's, `client` for the PostgreSQL adapter, or as `PDO mysql` a bare PDO's. */
abstract class DatabaseTestCase extends FlowTestCase
{
    protected Client|Connection|PDO $db;

    private string $driver;

    protected function tearDown(): void
    {
        // PHPUnit keeps each test to the end, and the server takes only so many connections.
        unset($this->db);
        gc_collect_cycles();
        parent::tearDown();
    }

    public static function drivers(): array
    {
        return [...self::dbalDrivers(), 'client' => ['client']];
    }

    public static function dbalDrivers(): array
    {
        // tools/install-php85 names the drivers that its PHP is built without.
        $absent = explode(' ', (string) get_cfg_var('flow_tests.absent_drivers'));

        return self::named(...array_diff([
            'pdo_sqlite',
            'sqlite3',
            'pdo_pgsql',
            'pgsql',
            'pdo_mysql',
            'mysqli',
        ], $absent));
    }

    public static function pdoDrivers(): array
    {
        return [...self::pdoSqlite(), ...self::pdoPostgres(), ...self::pdoMysql()];
    }

    public static function pdoSqlite(): array
    {
        return self::named('PDO sqlite');
    }

    public static function pdoPostgres(): array
    {
        return self::named('PDO pgsql');
    }

    public static function pdoMysql(): array
    {
        return self::named('PDO mysql');
    }

    public static function postgresDrivers(): array
    {
        return self::named('pdo_pgsql', 'pgsql', 'client');
    }

    public static function sqliteDrivers(): array
    {
        return self::named('pdo_sqlite', 'sqlite3');
    }

    public static function mysqlDrivers(): array
    {
        return self::named('pdo_mysql', 'mysqli');
    }

    protected function connect(string $driver, string ...$statements): void
    {
        $this->driver = $driver;
        $this->db = $this->connection();

        if ($this->isMySql()) {
            $this->execute('DROP DATABASE flow', 'CREATE DATABASE flow CHARACTER SET utf8mb4', 'USE flow');
        } elseif (!$this->isSqlite()) {
            $this->execute('DROP SCHEMA public CASCADE', 'CREATE SCHEMA public');
        }

        $this->execute(...$statements);
    }

    protected function connection(): Client|Connection|PDO
    {
        $extension = $this->driver === 'client' ? 'pgsql' : str_replace('PDO ', 'pdo_', $this->driver);

        if (!isset(self::drivers()[$extension])) {
            self::markTestSkipped("This PHP is built without {$extension}.");
        }

        Packages::need(extension_loaded($extension), "the {$extension} extension");

        if (!$this->isSqlite()) {
            self::needProgram($this->isMySql() ? 'mariadbd' : 'initdb');
        }

        if ($this->driver === 'client') {
            return pgsql_client(Server::running()->dsn());
        }

        if (str_starts_with($this->driver, 'PDO ')) {
            return match (true) {
                $this->isSqlite() => new PDO("sqlite:{$this->path('db.sqlite')}"),
                $this->isMySql() => new PDO(
                    "mysql:dbname=flow;unix_socket={$this->parameters()['unix_socket']}",
                    'root',
                ),
                default => new PDO('pgsql:' . Server::running()->dsn()),
            };
        }

        if (!class_exists(DriverManager::class)) {
            Packages::load('Doctrine/DBAL');
        }

        return DriverManager::getConnection($this->parameters());
    }

    protected function parameters(): array
    {
        return match (true) {
            $this->isSqlite() => ['driver' => $this->driver, 'path' => $this->path('db.sqlite')],
            $this->isMySql() => MariaDb::dbalParameters($this->driver),
            default => Server::running()->dbalParameters($this->driver),
        };
    }

    protected function isSqlite(): bool
    {
        return str_contains($this->driver, 'sqlite');
    }

    protected function isMySql(): bool
    {
        return str_contains($this->driver, 'mysql');
    }

    protected function execute(string ...$statements): void
    {
        foreach ($statements as $sql) {
            match (true) {
                $this->db instanceof Client => $this->db->execute($sql),
                $this->db instanceof PDO => $this->db->exec($sql),
                default => $this->db->executeStatement($sql),
            };
        }
    }

    /** Through another connection, which sees only what is committed. */
    protected function committed(string $query): array
    {
        return self::read($this->source($query, $this->connection()));
    }

    protected function source(string $query, Client|Connection|PDO|null $db = null): Extractor
    {
        $db ??= $this->db;

        return match (true) {
            $db instanceof Client => from_pgsql_cursor($db, $query),
            $db instanceof PDO => from_pdo($db, $query),
            default => from_dbal_query($db, $query),
        };
    }

    protected function table(string $name): object
    {
        return match (true) {
            $this->db instanceof Client => to_pgsql_table($this->db, $name),
            $this->db instanceof PDO => to_pdo($this->db, $name),
            default => to_dbal_table_insert($this->db, $name),
        };
    }

    protected function transaction(object ...$writes): object
    {
        return $this->db instanceof Client
            ? to_pgsql_transaction($this->db, ...$writes)
            : to_dbal_transaction($this->db, ...$writes);
    }

    protected static function frame(array $rows): DataFrame
    {
        return self::flow()->read(from_array($rows));
    }

    protected static function ids(int ...$ids): array
    {
        return array_map(static fn(int $id) => ['id' => $id], $ids);
    }

    protected static function read(Extractor $source): array
    {
        return self::flow()->read($source)->fetch()->toArray();
    }

    protected static function needProgram(string $program): void
    {
        Packages::need(ServerProcess::find($program) !== null, $program);
    }

    protected static function named(string ...$drivers): array
    {
        return array_combine($drivers, array_map(static fn($driver) => [$driver], $drivers));
    }
}
