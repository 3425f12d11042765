<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql;

use Flow\ETL\Adapter\PostgreSql\IO\ClientTransactions;
use Flow\ETL\Adapter\PostgreSql\IO\Key;
use Flow\ETL\Adapter\PostgreSql\IO\KeySet;
use Flow\ETL\Adapter\PostgreSql\IO\Loader\LoaderOptions\DeleteOptions;
use Flow\ETL\Adapter\PostgreSql\IO\Loader\LoaderOptions\InsertOptions;
use Flow\ETL\Adapter\PostgreSql\IO\Loader\LoaderOptions\UpdateOptions;
use Flow\ETL\Adapter\PostgreSql\IO\PostgreSqlCursorExtractor;
use Flow\ETL\Adapter\PostgreSql\IO\PostgreSqlKeySetExtractor;
use Flow\ETL\Adapter\PostgreSql\IO\PostgreSqlLimitOffsetExtractor;
use Flow\ETL\Adapter\PostgreSql\IO\PostgreSqlLoader;
use Flow\ETL\Adapter\PostgreSql\IO\TableSchema;
use Flow\ETL\API\Branch;
use Flow\ETL\API\Transactional;
use Flow\ETL\IO\Database\RunTransaction;
use Flow\ETL\IO\Loader;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\SortingStrategy;
use Flow\PostgreSql\Client\Client;
use Flow\PostgreSql\Client\ConnectionParameters;
use Flow\PostgreSql\Schema\Table;
use Flow\Types\Type;
use SensitiveParameter;

/** The same as `Flow\PostgreSql\DSL\pgsql_client()`, so that one namespace serves a whole script. */
function pgsql_client(#[SensitiveParameter] string|ConnectionParameters $dsn): Client
{
    return new Client($dsn);
}

/**
 * Reads a query through a cursor on the server, a page at a time.
 *
 * @param array<array-key, mixed> $parameters for `$1`, `$2` and so on
 */
function from_pgsql_cursor(Client $client, string $query, array $parameters = []): PostgreSqlCursorExtractor
{
    return new PostgreSqlCursorExtractor($client, $query, array_values($parameters));
}

/**
 * Reads a query that has an order, and holds no cursor open while its rows are worked on.
 *
 * @param array<array-key, mixed> $parameters for `$1`, `$2` and so on
 */
function from_pgsql_limit_offset(Client $client, string $query, array $parameters = []): PostgreSqlLimitOffsetExtractor
{
    return new PostgreSqlLimitOffsetExtractor($client, $query, array_values($parameters));
}

/**
 * Runs the query once for each page, in the order of the keys.
 *
 * @param array<array-key, mixed> $parameters for `$1`, `$2` and so on
 */
function from_pgsql_key_set(
    Client $client,
    string $query,
    KeySet $keySet,
    array $parameters = [],
): PostgreSqlKeySetExtractor {
    return new PostgreSqlKeySetExtractor($client, $query, $keySet, array_values($parameters));
}

/** The keys for `from_pgsql_key_set()`, which must be unique together and never null. */
function pgsql_pagination_key_set(Key ...$keys): KeySet
{
    return new KeySet(...$keys);
}

/**
 * A column of the result by which pages ascend.
 *
 * @param string $column its name in the query's result
 */
function pgsql_pagination_key_asc(string $column): Key
{
    return new Key($column, isAscending: true);
}

/**
 * A column of the result by which pages descend.
 *
 * @param string $column its name in the query's result
 */
function pgsql_pagination_key_desc(string $column): Key
{
    return new Key($column, isAscending: false);
}

/**
 * Appends rows to a table with `COPY`, or with options updates or deletes them, and commits when the run ends.
 *
 * @param string $table `name` or `schema.name`, in the letter case that the catalog has
 */
function to_pgsql_table(Client $client, string $table): PostgreSqlLoader
{
    return new PostgreSqlLoader($client, $table);
}

/**
 * For `withInsertOptions()`: skips or updates the rows that conflict.
 *
 * @param list<string> $conflictColumns with these or a constraint, a conflicting row is updated unless it is skipped
 * @param list<string> $updateColumns none for all but the key's
 */
function pgsql_insert_options(
    bool $skipConflicts = false,
    array $conflictColumns = [],
    ?string $conflictConstraint = null,
    array $updateColumns = [],
): InsertOptions {
    return new InsertOptions($skipConflicts, $conflictColumns, $conflictConstraint, $updateColumns);
}

/**
 * For `withUpdateOptions()`: the columns that find the rows to update.
 *
 * @param list<string> $primaryKeys
 */
function pgsql_update_options(array $primaryKeys): UpdateOptions
{
    return new UpdateOptions($primaryKeys);
}

/**
 * For `withDeleteOptions()`: the columns that find the rows to delete.
 *
 * @param list<string> $primaryKeys
 */
function pgsql_delete_options(array $primaryKeys): DeleteOptions
{
    return new DeleteOptions($primaryKeys);
}

/** Commits all of the writes when the run ends, or none of them. */
function to_pgsql_transaction(Client $client, Loader|Branch ...$writes): Transactional
{
    return new Transactional(
        new RunTransaction(ClientTransactions::shared($client), 'PostgreSQL'),
        array_values($writes),
    );
}

/**
 * Describes a table that can take the schema's rows. Execute the statements of its `toSql()` to create it.
 *
 * @param array<class-string<Type>, string> $typesMap SQL types that go before the default ones
 * @param array<string, bool> $options `if_not_exists` and `unlogged`
 */
function to_pgsql_schema_table(
    Schema $schema,
    string $tableName,
    string $databaseSchema = 'public',
    array $typesMap = [],
    array $options = [],
): Table {
    return (new TableSchema($typesMap))->table($schema, $tableName, $databaseSchema, $options);
}

/**
 * The schema of the rows in a described table.
 *
 * @param array<class-string<Type>, string> $typesMap pairs that go before the default ones
 */
function pgsql_table_to_flow_schema(Table $table, array $typesMap = []): Schema
{
    return (new TableSchema($typesMap))->schema($table);
}

/**
 * Has `Schema::sort()` put the primary key first, and then order by PostgreSQL's type and by name.
 *
 * @param array<class-string<Type>, string> $typesMap SQL types that go before the default ones
 */
function pgsql_schema_sort_by_type(array $typesMap = []): SortingStrategy
{
    return new TableSchema($typesMap);
}
