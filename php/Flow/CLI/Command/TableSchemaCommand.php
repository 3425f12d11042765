<?php

declare(strict_types=1);

namespace Flow\CLI\Command;

use Doctrine\DBAL\Connection;
use Flow\CLI\Console\Options;
use Flow\CLI\Console\Terminal;
use Flow\CLI\Views\SchemaView;
use Symfony\Component\Console\Input\InputArgument;
use Symfony\Component\Console\Question\Question;

use function Flow\ETL\Adapter\Doctrine\table_schema_to_flow_schema;

/** @internal */
final class TableSchemaCommand extends DatabaseCommand
{
    public function __construct()
    {
        parent::__construct(
            ['db:table:schema'],
            'Prints the schema of a table, by default as JSON',
            [],
            [
                self::connectionOption(),
                Options::repeated('db-column', 'Gives only this column'),
                ...SchemaView::options(),
            ],
        );
        $this->addArgument('input-db-table', InputArgument::OPTIONAL, 'Asked for if it is left out');
    }

    protected function look(Connection $connection, Options $options, Terminal $terminal): void
    {
        $name = $options->argument('input-db-table');
        $name = $name !== ''
            ? $name
            : self::ask($options, new Question('The table: '), 'Name a table. `flow db:table:list` prints them.');
        $schema = table_schema_to_flow_schema($connection->createSchemaManager()->introspectTable($name));
        $columns = $options->all('db-column');

        SchemaView::show($columns === [] ? $schema : $schema->keep(...$columns), $options, $terminal, isPretty: true);
    }
}
