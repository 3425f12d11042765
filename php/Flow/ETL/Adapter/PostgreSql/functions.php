<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql;

use Flow\ETL\Adapter\PostgreSql\IO\ClientTransactions;
use Flow\ETL\Adapter\PostgreSql\IO\PostgreSqlCursorExtractor;
use Flow\ETL\Adapter\PostgreSql\IO\PostgreSqlLoader;
use Flow\ETL\API\Branch;
use Flow\ETL\API\Transactional;
use Flow\ETL\IO\Database\RunTransaction;
use Flow\ETL\IO\Loader;
use Flow\PostgreSql\Client\Client;
use SensitiveParameter;

/** The same as `Flow\PostgreSql\DSL\pgsql_client()`, so that one namespace serves a whole script. */
function pgsql_client(#[SensitiveParameter] string $dsn): Client
{
    return new Client($dsn);
}

/** @param array<array-key, mixed> $parameters for `$1`, `$2` and so on */
function from_pgsql_cursor(Client $client, string $query, array $parameters = []): PostgreSqlCursorExtractor
{
    return new PostgreSqlCursorExtractor($client, $query, array_values($parameters));
}

/** @param string $table `name` or `schema.name`, in the letter case that the catalog has */
function to_pgsql_table(Client $client, string $table): PostgreSqlLoader
{
    return new PostgreSqlLoader($client, $table);
}

/** Commits all of the writes when the run ends, or none of them. */
function to_pgsql_transaction(Client $client, Loader|Branch ...$writes): Transactional
{
    return new Transactional(
        new RunTransaction(ClientTransactions::shared($client), 'PostgreSQL'),
        array_values($writes),
    );
}
