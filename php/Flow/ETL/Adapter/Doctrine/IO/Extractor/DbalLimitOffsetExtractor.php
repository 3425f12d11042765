<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\Query\QueryBuilder;
use Flow\ETL\Adapter\Doctrine\IO\DbalConnection;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\PageSize;
use Flow\ETL\IO\Database\Read\Pages;
use Flow\ETL\IO\Database\Read\SqlExtractor;

/** Reads an ordered query in pages. It runs once: a statement for each page would miss rows that tie or move. */
final class DbalLimitOffsetExtractor extends SqlExtractor
{
    private readonly int $limit;

    private int $offset;

    /** @internal */
    public function __construct(Connection $connection, QueryBuilder $builder)
    {
        parent::__construct([DbalConnection::built(
            $connection,
            (clone $builder)->setFirstResult(0)->setMaxResults(null),
        )]);
        $this->limit = $builder->getMaxResults() ?? PHP_INT_MAX;
        $this->offset = $builder->getFirstResult();

        if (!str_contains($this->queries[0]->sql, ' ORDER BY ')) {
            throw new InvalidArgumentException(
                'Without an order, pages have no meaning. Order the query, at best by a unique key.',
            );
        }
    }

    public function withOffset(int $offset): static
    {
        if ($offset < 0) {
            throw new InvalidArgumentException("The offset cannot be negative, but is {$offset}.");
        }

        $this->offset = $offset;

        return $this;
    }

    protected function pages(PageSize $size, int $wanted): iterable
    {
        $limit = min($this->limit, $wanted);
        $query = $this->queries[0]->limited($limit === PHP_INT_MAX ? null : $limit, $this->offset);

        return Pages::spooled(ExactCells::in($query)->around($query), $this->schema(), $size, $wanted);
    }
}
