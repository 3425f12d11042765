<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

use Closure;
use Flow\ETL\IO\Database\PageSize;
use Generator;
use Throwable;

/**
 * The application's connection, through DBAL or PDO: just what differs between the two. Statements run under the
 * session's settings as they are, and one that fails throws the library's own exception.
 *
 * @internal
 */
abstract class Connection
{
    abstract public function engine(): Engine;

    /** The driver's own object. */
    abstract public function native(): mixed;

    abstract public function isInTransaction(): bool;

    /** @param list<string> $parameters */
    abstract public function execute(string $sql, array $parameters = []): void;

    /**
     * @param list<string> $parameters
     *
     * @return list<array<array-key, mixed>>
     */
    abstract public function fetchAll(string $sql, array $parameters = [], bool $byName = true): array;

    /** @return Generator<int, non-empty-list<array<array-key, mixed>>> */
    abstract public function pages(Query $query, PageSize $size): Generator;

    /** @return array<array-key, array{string, int}> the type and scale of each column, if the driver reports them */
    abstract public function columns(Query $query): array;

    /**
     * @param non-empty-list<Binding> $bindings of the columns
     *
     * @return Closure(list<list<mixed>>, int): void runs the statement on so many rows of some columns, from a start
     */
    abstract public function prepare(string $sql, array $bindings, int $rows): Closure;

    abstract public function quoteName(string $name): string;

    abstract public function quoteText(string $text): string;

    abstract public function limited(string $sql, ?int $limit, int $offset): string;

    /** The driver's number for an error of the database, and null for any other failure. */
    abstract public function errorCode(Throwable $failure): ?int;

    /**
     * On MySQL, where the connection takes no other statement until the generator has ended.
     *
     * @return Generator<int, non-empty-list<array<array-key, mixed>>>
     */
    public function unbuffered(Query $query, PageSize $size): Generator
    {
        return $this->pages($query, $size);
    }

    public function value(string $sql): mixed
    {
        return $this->fetchAll($sql, byName: false)[0][0];
    }
}
