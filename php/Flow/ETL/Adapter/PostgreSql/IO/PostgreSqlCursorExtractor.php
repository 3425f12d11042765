<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\IO\Database\PageSize;

/** Reads a query through a cursor on the server, one page at a time. */
final class PostgreSqlCursorExtractor extends ClientExtractor
{
    public function withFetchSize(int $fetchSize): static
    {
        return $this->withPageSize($fetchSize);
    }

    protected function pages(PageSize $size, int $wanted): iterable
    {
        // Any other use of the client ends the cursor's transaction, and a pooler then gives the server away.
        return (
            $this->client->isPooled()
                ? $this->spooled($size, $wanted)
                : $this->client->cursor($this->query, $this->parameters, $size->ofCursor(...))
        );
    }
}
