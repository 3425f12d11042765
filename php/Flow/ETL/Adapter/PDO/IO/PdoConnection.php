<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PDO\IO;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\PageSize;
use Flow\ETL\IO\Database\Sql\Binding;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Sql\PdoColumns;
use Flow\ETL\IO\Database\Sql\PostgresSession;
use Flow\ETL\IO\Database\Sql\Query;
use Flow\ETL\IO\Database\Sql\ReadingConnection;
use Flow\ETL\IO\Database\Sql\Statement;
use Generator;
use PDO;
use PDOException;
use PDOStatement;
use Throwable;

/**
 * The attributes are the application's, so they are changed for one call at a time.
 *
 * @internal
 */
final class PdoConnection extends ReadingConnection
{
    /** @var array<int, int|bool> under others, errors pass in silence, and names and values arrive changed. */
    private const ATTRIBUTES = [
        PDO::ATTR_ERRMODE => PDO::ERRMODE_EXCEPTION,
        PDO::ATTR_CASE => PDO::CASE_NATURAL,
        PDO::ATTR_ORACLE_NULLS => PDO::NULL_NATURAL,
        PDO::ATTR_STRINGIFY_FETCHES => false,
    ];

    /** PDO's attribute for PostgreSQL, whose constant PHP 8.5 has moved. */
    private const DISABLE_PREPARES = 1000;

    private readonly Engine $engine;

    private ?bool $isPooled = null;

    public function __construct(
        private readonly PDO $pdo,
    ) {
        $driver = (string) $pdo->getAttribute(PDO::ATTR_DRIVER_NAME);
        $this->engine = match ($driver) {
            'sqlite' => Engine::Sqlite,
            'mysql' => Engine::MySql,
            'pgsql' => Engine::PostgreSql,
            default => throw new InvalidArgumentException(
                "from_pdo() and to_pdo() know SQLite, MySQL and PostgreSQL, but this PDO's driver is {$driver}. Use the DBAL adapter.",
            ),
        };
    }

    /**
     * @template T
     *
     * @param Closure(): T $call
     *
     * @return T
     */
    public function strictly(Closure $call): mixed
    {
        $own = [];

        try {
            foreach (self::ATTRIBUTES as $attribute => $needed) {
                try {
                    /** @var int|bool $value */
                    $value = $this->pdo->getAttribute($attribute);
                } catch (PDOException) {
                    // Not every release of PHP can tell whether it fetches strings. What is not known cannot be put back.
                    continue;
                }

                if ($value !== $needed) {
                    $own[$attribute] = $value;
                    $this->pdo->setAttribute($attribute, $needed);
                }
            }

            return $call();
        } finally {
            array_map($this->pdo->setAttribute(...), array_keys($own), $own);
        }
    }

    public function engine(): Engine
    {
        return $this->engine;
    }

    public function native(): PDO
    {
        return $this->pdo;
    }

    public function isInTransaction(): bool
    {
        return $this->pdo->inTransaction();
    }

    public function execute(string $sql, array $parameters = []): void
    {
        $this->strictly(fn(): mixed => $parameters === [] ? $this->pdo->exec($sql) : $this->run($sql, $parameters));
    }

    public function fetchAll(string $sql, array $parameters = [], bool $byName = true): array
    {
        /** @var list<array<array-key, mixed>> */
        return $this->strictly(fn(): array => $this->run($sql, $parameters)->fetchAll(
            $byName ? PDO::FETCH_ASSOC : PDO::FETCH_NUM,
        ));
    }

    public function pages(Statement $query, PageSize $size): Generator
    {
        $statement = $this->strictly(fn(): PDOStatement => $this->run($query->sql, $query->parameters));
        /** @var Closure(): (array<array-key, mixed>|false) $fetch */
        $fetch = static fn(): mixed => $statement->fetch(PDO::FETCH_ASSOC);
        $pages = Query::paged($fetch, $statement->columnCount(), $size);

        try {
            for (
                $this->strictly($pages->rewind(...));
                ($page = $pages->current()) !== null;
                $this->strictly($pages->next(...))
            ) {
                yield $page;
            }
        } finally {
            $this->strictly($statement->closeCursor(...));
        }
    }

    public function columns(Statement $query): array
    {
        return $this->strictly(fn(): array => PdoColumns::of($this->run($query->sql, $query->parameters)));
    }

    public function prepare(string $sql, array $bindings, int $rows): Closure
    {
        $this->isPooled ??= $this->engine === Engine::PostgreSql && PostgresSession::isPooled($this);
        $statement = $this->strictly(fn(): PDOStatement => $this->statement($sql, isKept: !$this->isPooled));
        $width = count($bindings);
        $slots = array_fill(0, max(0, $rows * $width), null);

        // Bound once, by reference: binding each value anew takes longer than SQLite takes to store it.
        foreach (array_keys($slots) as $slot) {
            $statement->bindParam($slot + 1, $slots[$slot], match ($bindings[$slot % $width]) {
                Binding::Text => PDO::PARAM_STR,
                Binding::Integer => PDO::PARAM_INT,
                Binding::Boolean => PDO::PARAM_BOOL,
                Binding::Bytes => PDO::PARAM_LOB,
            });
        }

        return /** @param list<list<mixed>> $columns */ function (array $columns, int $start) use (
            $statement,
            &$slots,
            $width,
            $rows,
        ): void {
            foreach ($columns as $slot => $values) {
                for ($row = $start, $end = $start + $rows; $row < $end; $row++, $slot += $width) {
                    $slots[$slot] = $values[$row];
                }
            }

            $this->strictly($statement->execute(...));
        };
    }

    public function quoteName(string $name): string
    {
        $quote = $this->engine === Engine::MySql ? '`' : '"';

        return $quote . str_replace($quote, $quote . $quote, $name) . $quote;
    }

    public function quoteText(string $text): string
    {
        return (string) $this->pdo->quote($text);
    }

    public function limited(string $sql, ?int $limit, int $offset): string
    {
        return sprintf('%s LIMIT %d OFFSET %d', $sql, $limit ?? PHP_INT_MAX, $offset);
    }

    public function errorCode(Throwable $failure): ?int
    {
        return $failure instanceof PDOException ? (int) ($failure->errorInfo[1] ?? 0) : null;
    }

    /** @param array<array-key, mixed> $parameters */
    private function run(string $sql, array $parameters): PDOStatement
    {
        $statement = $this->statement($sql, isKept: false);

        /** @var mixed $value */
        foreach ($parameters as $key => $value) {
            $statement->bindValue(is_int($key) ? $key + 1 : $key, $value, match (true) {
                is_int($value) => PDO::PARAM_INT,
                is_bool($value) => PDO::PARAM_BOOL,
                // MySQL's national strings, which an attribute makes the default, hold no emoji.
                default => PDO::PARAM_STR | PDO::PARAM_STR_CHAR,
            });
        }

        $statement->execute();

        return $statement;
    }

    /** @param bool $isKept by PostgreSQL under a name, which a pooler's next server would not know */
    private function statement(string $sql, bool $isKept): PDOStatement
    {
        /** @var PDOStatement */
        return $this->pdo->prepare(
            $sql,
            $this->engine === Engine::PostgreSql && !$isKept ? [self::DISABLE_PREPARES => true] : [],
        );
    }
}
