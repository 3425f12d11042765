<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\ParameterType;
use Doctrine\DBAL\Query\QueryBuilder;
use Doctrine\DBAL\Schema\Table as DbalTable;
use Doctrine\DBAL\Types\Type;
use Flow\ETL\Adapter\Doctrine\IO\Connections;
use Flow\ETL\Adapter\Doctrine\IO\DbalConnection;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\DbalExtractorFactory;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\DbalKeySetExtractor;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\DbalLimitOffsetExtractor;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\DbalQueryExtractor;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\Key;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\KeySet;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\OrderBy;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\ParametersSet;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\QueryParameter;
use Flow\ETL\Adapter\Doctrine\IO\Extractor\Table;
use Flow\ETL\Adapter\Doctrine\IO\Loader\ConnectionTransactions;
use Flow\ETL\Adapter\Doctrine\IO\Loader\DbalLoader;
use Flow\ETL\Adapter\Doctrine\IO\Loader\InsertOptions;
use Flow\ETL\Adapter\Doctrine\IO\Loader\UpdateOptions;
use Flow\ETL\Adapter\Doctrine\IO\TableSchema;
use Flow\ETL\API\Branch;
use Flow\ETL\API\Transactional;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\RunTransaction;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Sql\Names;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\IO\Database\TableName;
use Flow\ETL\IO\Loader;
use Flow\ETL\Values\Schema;
use Flow\Types\Type as FlowType;
use SensitiveParameter;

/**
 * Reads the result of a query.
 *
 * @param array<string, mixed>|list<mixed> $parameters
 * @param array<int, int|string|Type|null>|array<string, int|string|Type|null> $types
 */
function from_dbal_query(
    Connection $connection,
    string $query,
    array $parameters = [],
    array $types = [],
): DbalQueryExtractor {
    return new DbalQueryExtractor([new Query(new DbalConnection($connection), $query, $parameters, $types)]);
}

/**
 * Runs the query once for each set of parameters.
 *
 * @param array<int, int|string|Type|null>|array<string, int|string|Type|null> $types
 */
function from_dbal_queries(
    Connection $connection,
    string $query,
    ?ParametersSet $parameters_set = null,
    array $types = [],
): DbalQueryExtractor {
    $queries = [];

    foreach ($parameters_set?->all() ?? [[]] as $parameters) {
        $queries[] = new Query(new DbalConnection($connection), $query, $parameters, $types);
    }

    return $queries === []
        ? throw new InvalidArgumentException('from_dbal_queries() needs at least one set of parameters, or null.')
        : new DbalQueryExtractor($queries);
}

/**
 * Has `joinEach()` run a query for each batch, with parameters such as `Parameter::ints('ids', ref('id'))`.
 *
 * @param Connection|array<string, mixed> $connection
 */
function dbal_extractor_factory(
    #[SensitiveParameter]
    Connection|array $connection,
    string $query,
    QueryParameter ...$parameters,
): DbalExtractorFactory {
    return DbalExtractorFactory::fromConnection(Connections::of($connection), $query, ...$parameters);
}

/**
 * Reads a table in the order of some columns.
 *
 * @param list<OrderBy|string>|OrderBy|string $order_by
 */
function from_dbal_limit_offset(
    Connection $connection,
    string|Table $table,
    array|OrderBy|string $order_by,
    int $page_size = 1000,
    ?int $maximum = null,
): DbalLimitOffsetExtractor {
    $table = is_string($table) ? new Table($table) : $table;
    $quote = (new Names(new DbalConnection($connection)))->quote(...);

    // SQLite reads a quoted name that is no column as a string, unless the name is qualified.
    $columns = array_map(static fn(string $name): string => "t.{$quote($name)}", $table->columns ?? []);
    $builder = $connection
        ->createQueryBuilder()
        ->select(...$columns === [] ? ['*'] : $columns)
        ->from(TableName::quote($table->name, $quote), 't');

    foreach (is_array($order_by) ? $order_by : [$order_by] as $by) {
        $by = is_string($by) ? new OrderBy($by) : $by;
        $builder->addOrderBy("t.{$quote($by->column)}", $by->order->name);
    }

    return from_dbal_limit_offset_qb($connection, $builder, $page_size, $maximum);
}

/** Reads a built query that has an order, from its first result up to its maximum. */
function from_dbal_limit_offset_qb(
    Connection $connection,
    QueryBuilder $queryBuilder,
    int $page_size = 1000,
    ?int $maximum = null,
): DbalLimitOffsetExtractor {
    return (new DbalLimitOffsetExtractor($connection, $queryBuilder))
        ->withPageSize($page_size)
        ->withMaximum($maximum);
}

/** Reads a built query page by page, each starting at the keys of the next row. */
function from_dbal_key_set_qb(Connection $connection, QueryBuilder $queryBuilder, KeySet $key_set): DbalKeySetExtractor
{
    return new DbalKeySetExtractor($connection, $queryBuilder, $key_set);
}

/** The keys for `from_dbal_key_set_qb()`, which must be unique together and never null. */
function pagination_key_set(Key ...$keys): KeySet
{
    return new KeySet(...$keys);
}

/**
 * A column or SQL expression by which pages ascend.
 *
 * @param int $type a ParameterType
 */
function pagination_key_asc(string $column, mixed $type = ParameterType::STRING): Key
{
    return new Key($column, true, $type);
}

/**
 * A column or SQL expression by which pages descend.
 *
 * @param int $type a ParameterType
 */
function pagination_key_desc(string $column, mixed $type = ParameterType::STRING): Key
{
    return new Key($column, false, $type);
}

/**
 * Inserts rows, and with options skips or updates those that conflict.
 *
 * @param Connection|array<string, mixed> $connection
 */
function to_dbal_table_insert(
    #[SensitiveParameter]
    Connection|array $connection,
    string $table,
    ?InsertOptions $options = null,
): DbalLoader {
    return new DbalLoader(Connections::of($connection), $table, $options ?? new InsertOptions());
}

/**
 * Updates the rows that have the keys named in `postgresql_update_options()`.
 *
 * @param Connection|array<string, mixed> $connection
 */
function to_dbal_table_update(
    #[SensitiveParameter]
    Connection|array $connection,
    string $table,
    ?UpdateOptions $options = null,
): DbalLoader {
    return new DbalLoader(Connections::of($connection), $table, $options ?? new UpdateOptions([], []));
}

/**
 * Deletes the rows that equal one of the frame's in all of the frame's columns. As in SQL, null equals nothing.
 *
 * @param Connection|array<string, mixed> $connection
 */
function to_dbal_table_delete(#[SensitiveParameter] Connection|array $connection, string $table): DbalLoader
{
    return new DbalLoader(Connections::of($connection), $table, null);
}

/**
 * Commits all of the writes when the run ends, or none of them.
 *
 * @param Connection|array<string, mixed> $connection
 */
function to_dbal_transaction(
    #[SensitiveParameter]
    Connection|array $connection,
    Loader|Branch ...$writes,
): Transactional {
    return new Transactional(
        new RunTransaction(ConnectionTransactions::shared(Connections::of($connection)), 'DBAL'),
        array_values($writes),
    );
}

/**
 * Makes an insert into PostgreSQL skip or update the rows that conflict.
 *
 * @param list<string> $conflict_columns with these or a constraint, a conflicting row is updated unless it is skipped
 * @param list<string> $update_columns none for all
 */
function postgresql_insert_options(
    ?bool $skip_conflicts = null,
    ?string $constraint = null,
    array $conflict_columns = [],
    array $update_columns = [],
): InsertOptions {
    $upserts = $constraint !== null || $conflict_columns !== [];

    return new InsertOptions(
        Engine::PostgreSql,
        $skip_conflicts === true,
        $upserts,
        $constraint,
        $conflict_columns,
        $update_columns,
    );
}

/**
 * Makes an insert into MySQL skip or update the rows that conflict.
 *
 * @param list<string> $update_columns none for all
 */
function mysql_insert_options(
    ?bool $skip_conflicts = null,
    ?bool $upsert = null,
    array $update_columns = [],
): InsertOptions {
    return new InsertOptions(Engine::MySql, $skip_conflicts === true, $upsert === true, updateColumns: $update_columns);
}

/**
 * Makes an insert into SQLite skip or update the rows that conflict.
 *
 * @param list<string> $conflict_columns with these, a conflicting row is updated unless it is skipped
 * @param list<string> $update_columns none for all
 */
function sqlite_insert_options(
    ?bool $skip_conflicts = null,
    array $conflict_columns = [],
    array $update_columns = [],
): InsertOptions {
    return new InsertOptions(
        Engine::Sqlite,
        $skip_conflicts === true,
        $conflict_columns !== [],
        null,
        $conflict_columns,
        $update_columns,
    );
}

/**
 * The columns that find the row to update, and those to set, on any database.
 *
 * @param list<string> $primary_key_columns
 * @param list<string> $update_columns none for all others
 */
function postgresql_update_options(array $primary_key_columns = [], array $update_columns = []): UpdateOptions
{
    return new UpdateOptions($primary_key_columns, $update_columns);
}

/**
 * Describes a table that can take the schema's rows, for DBAL's schema manager to create.
 *
 * @param array<string, mixed> $table_options
 * @param array<class-string<FlowType>, class-string<Type>> $types_map pairs that go before the default ones
 */
function to_dbal_schema_table(
    Schema $schema,
    string $table_name,
    array $table_options = [],
    array $types_map = [],
): DbalTable {
    return (new TableSchema($types_map))->table($schema, $table_name, $table_options);
}

/**
 * The schema of the rows in a table that DBAL describes.
 *
 * @param array<class-string<FlowType>, class-string<Type>> $types_map pairs that go before the default ones
 */
function table_schema_to_flow_schema(DbalTable $table, array $types_map = []): Schema
{
    return (new TableSchema($types_map))->schema($table);
}
