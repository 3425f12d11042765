<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\Platforms\PostgreSQLPlatform;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;

/** @internal */
final class TableListCommand extends DatabaseCommand
{
    public function __construct()
    {
        parent::__construct(
            ['db:table:list'],
            'Prints the tables of a database',
            [],
            [
                self::connectionOption(),
                Options::repeated('db-namespace', 'Lists only the tables of this schema'),
            ],
        );
    }

    protected function look(Connection $connection, Options $options, Terminal $terminal): void
    {
        // DBAL leaves the current schema out of a table's name.
        $current = (string) (
            $connection->getDatabasePlatform() instanceof PostgreSQLPlatform
                ? $connection->fetchOne('SELECT current_schema()')
                : $connection->getDatabase()
        );
        [$wanted, $rows] = [$options->all('db-namespace'), []];

        foreach ($connection->createSchemaManager()->listTables() as $table) {
            $namespace = $table->getNamespaceName() ?? $current;

            if ($wanted === [] || in_array($namespace, $wanted, true)) {
                $rows[] = [$table->getName(), $namespace, count($table->getColumns())];
            }
        }

        sort($rows);
        $terminal->table(['name', 'namespace', 'columns'], $rows);
    }
}
