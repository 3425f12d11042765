<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

use Flow\ETL\IO\Database\PageSize;
use Generator;
use Throwable;

/**
 * A connection that also runs the application's queries.
 *
 * @internal
 */
abstract class ReadingConnection extends Connection
{
    /** @return Generator<int, non-empty-list<array<array-key, mixed>>> */
    abstract public function pages(Statement $query, PageSize $size): Generator;

    /** @return array<array-key, array{string, int}> the type and scale of each column, if the driver reports them */
    abstract public function columns(Statement $query): array;

    abstract public function limited(string $sql, ?int $limit, int $offset): string;

    /** The driver's number for an error of the database, and null for any other failure. */
    abstract public function errorCode(Throwable $failure): ?int;

    /**
     * On MySQL, where the connection takes no other statement until the generator has ended.
     *
     * @return Generator<int, non-empty-list<array<array-key, mixed>>>
     */
    public function unbuffered(Statement $query, PageSize $size): Generator
    {
        return $this->pages($query, $size);
    }
}
