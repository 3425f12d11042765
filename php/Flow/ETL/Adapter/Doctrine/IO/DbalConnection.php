<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO;

use Closure;
use Doctrine\DBAL\Connection;
use Doctrine\DBAL\Exception\DriverException;
use Doctrine\DBAL\ParameterType;
use Doctrine\DBAL\Query\QueryBuilder;
use Doctrine\DBAL\Types\Type;
use Flow\ETL\IO\Database\PageSize;
use Flow\ETL\IO\Database\Sql\Binding;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Sql\PdoColumns;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\IO\Database\Sql\ReadingConnection;
use Flow\ETL\IO\Database\Sql\Statement;
use Generator;
use mysqli;
use PDO;
use PgSql\Connection as PgSqlConnection;
use Throwable;

/**
 * Only `prepare()` writes. All else uses `executeQuery()`, since `executeStatement()` would move a replica's connection
 * to the primary.
 *
 * @internal
 */
final class DbalConnection extends ReadingConnection
{
    private ?Engine $engine = null;

    public function __construct(
        private readonly Connection $dbal,
    ) {}

    public static function built(Connection $dbal, QueryBuilder $builder): Query
    {
        return new Query(new self($dbal), $builder->getSQL(), $builder->getParameters(), $builder->getParameterTypes());
    }

    public function engine(): Engine
    {
        if ($this->engine !== null) {
            return $this->engine;
        }

        $platform = $this->dbal->getDatabasePlatform();

        // By name, as DBAL 3 and 4 spell SQLite's class differently.
        $classes = strtolower(implode(' ', [$platform::class, ...((array) class_parents($platform))]));

        return $this->engine = match (true) {
            str_contains($classes, '\postgresqlplatform') => Engine::PostgreSql,
            str_contains($classes, '\sqliteplatform') => Engine::Sqlite,
            str_contains($classes, '\abstractmysqlplatform') => Engine::MySql,
            default => Engine::Other,
        };
    }

    public function native(): mixed
    {
        return $this->dbal->getNativeConnection();
    }

    /** The driver also knows of a transaction that was not begun through DBAL. */
    public function isInTransaction(): bool
    {
        $native = $this->dbal->getNativeConnection();

        if (!$native instanceof PgSqlConnection) {
            return $native instanceof PDO ? $native->inTransaction() : $this->dbal->isTransactionActive();
        }

        // DBAL leaves the end of its last answer unread, and until it is read the status is "active".
        pg_get_result($native);

        return pg_transaction_status($native) !== PGSQL_TRANSACTION_IDLE;
    }

    public function execute(string $sql, array $parameters = []): void
    {
        $this->dbal->executeQuery($sql, $parameters);
    }

    public function fetchAll(string $sql, array $parameters = [], bool $byName = true): array
    {
        return $byName
            ? $this->dbal->fetchAllAssociative($sql, $parameters)
            : $this->dbal->fetchAllNumeric($sql, $parameters);
    }

    public function pages(Statement $query, PageSize $size): Generator
    {
        /** @var array<int, int|string|Type|null>|array<string, int|string|Type|null> $types */
        $types = $query->types;
        $result = $this->dbal->executeQuery($query->sql, ExactParameters::of($query), $types);

        try {
            yield from Query::paged($result->fetchAssociative(...), $result->columnCount(), $size);
        } finally {
            $result->free();
        }
    }

    public function unbuffered(Statement $query, PageSize $size): Generator
    {
        $native = $this->dbal->getNativeConnection();

        return $native instanceof mysqli
            ? DriverQuery::unbuffered($this->dbal, $native, $query, $size)
            : $this->pages($query, $size);
    }

    public function columns(Statement $query): array
    {
        $native = $this->dbal->getNativeConnection();

        if ($this->engine() === Engine::MySql) {
            return DriverQuery::columns($this->dbal, $query);
        }

        // SQLite takes a missing parameter for null, which changes no column.
        $statement = $native instanceof PDO ? $native->query($query->sql) : false;

        return $statement === false ? [] : PdoColumns::of($statement);
    }

    public function prepare(string $sql, array $bindings, int $rows): Closure
    {
        $statement = $this->dbal->prepare($sql);
        $types = array_map(static fn(Binding $binding): mixed => match ($binding) {
            Binding::Text => ParameterType::STRING,
            Binding::Integer => ParameterType::INTEGER,
            Binding::Boolean => ParameterType::BOOLEAN,
            Binding::Bytes => ParameterType::LARGE_OBJECT,
        }, $bindings);

        return /** @param list<list<mixed>> $columns */ static function (array $columns, int $start) use (
            $statement,
            $types,
            $rows,
        ): void {
            for ($row = $start, $position = 1; $row < ($start + $rows); $row++) {
                foreach ($columns as $index => $values) {
                    $statement->bindValue(
                        $position++,
                        $values[$row],
                        $values[$row] === null ? ParameterType::NULL : $types[$index],
                    );
                }
            }

            $statement->executeStatement();
        };
    }

    public function quoteName(string $name): string
    {
        return $this->dbal->getDatabasePlatform()->quoteSingleIdentifier($name);
    }

    public function quoteText(string $text): string
    {
        return (string) $this->dbal->quote($text);
    }

    public function limited(string $sql, ?int $limit, int $offset): string
    {
        return $this->dbal->getDatabasePlatform()->modifyLimitQuery($sql, $limit, $offset);
    }

    public function errorCode(Throwable $failure): ?int
    {
        return $failure instanceof DriverException ? (int) $failure->getCode() : null;
    }
}
