<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\PageSize;
use Flow\PostgreSql\Client\Client;

/** Reads an ordered query in pages. It runs once: a statement for each page would miss rows that tie or move. */
final class PostgreSqlLimitOffsetExtractor extends ClientExtractor
{
    /**
     * @internal
     *
     * @param list<mixed> $parameters
     */
    public function __construct(Client $client, string $query, array $parameters)
    {
        if (preg_match('/\bORDER\s+BY\b/i', $query) !== 1) {
            throw new InvalidArgumentException(
                'Without an order, pages have no meaning. Order the query, at best by a unique key.',
            );
        }

        parent::__construct($client, $query, $parameters);
    }

    protected function pages(PageSize $size, int $wanted): iterable
    {
        return $this->spooled($size, $wanted);
    }
}
