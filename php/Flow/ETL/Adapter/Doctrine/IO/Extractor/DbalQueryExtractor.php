<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Flow\ETL\Adapter\Doctrine\IO\Engine;
use Flow\ETL\Adapter\Doctrine\IO\Session\PostgresSession;
use Flow\ETL\IO\Database\PageSize;

/** Reads the results of queries that have the same columns, one after the other. */
final class DbalQueryExtractor extends DbalExtractor
{
    protected function pages(PageSize $size, int $wanted): iterable
    {
        $connection = $this->queries[0]->connection;
        $exact = ExactCells::in($this->queries[0]);
        // A pooler gives the server, and with it the cursor, to another client when a transaction ends.
        $holdsCursor = Engine::of($connection) === Engine::PostgreSql && !PostgresSession::isPooled($connection);

        foreach ($this->queries as $query) {
            yield from $holdsCursor
                ? Pages::throughHeldCursor($exact->around($query), $size)
                : Pages::spooled($exact->around($query), $this->schema(), $size, $wanted);
        }
    }
}
