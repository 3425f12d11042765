<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\Query\QueryBuilder;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\QueryExtractor;
use Flow\ETL\Values\Schema;

/** Reads a query page by page with LIMIT and OFFSET. Its order must leave no ties, or rows may repeat or be missed. */
final class DbalLimitOffsetExtractor extends QueryExtractor
{
    private readonly Query $query;

    private readonly int $limit;

    private int $offset;

    /** @internal */
    public function __construct(Connection $connection, QueryBuilder $builder)
    {
        $this->query = Query::built($connection, (clone $builder)->setFirstResult(0)->setMaxResults(null));
        $this->limit = $builder->getMaxResults() ?? PHP_INT_MAX;
        $this->offset = $builder->getFirstResult();

        if (!str_contains($this->query->sql, ' ORDER BY ')) {
            throw new InvalidArgumentException('Without an order, pages may overlap. Order the query by a unique key.');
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

    protected function describe(): Schema
    {
        return QueryColumns::of($this->query);
    }

    protected function pages(int $size): iterable
    {
        $floats = FloatsAsText::in($this->query);

        for ($read = 0; $read < $this->limit; $read += $size) {
            $page = $this->query->limited(min($size, $this->limit - $read), $this->offset + $read);
            $records = $floats->around($page)->records();

            if ($records !== []) {
                yield $records;
            }

            if (count($records) < $size) {
                return;
            }
        }
    }
}
