<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\Query\QueryBuilder;
use Doctrine\DBAL\Result;
use Doctrine\DBAL\Types\Type;
use Flow\ETL\Foundation\Exception\DatabaseException;

/**
 * SQL with its parameters.
 *
 * @internal
 */
final class Query
{
    /**
     * @param array<string, mixed>|list<mixed> $parameters
     * @param array<int, int|string|Type|null>|array<string, int|string|Type|null> $types
     */
    public function __construct(
        public readonly Connection $connection,
        public readonly string $sql,
        public readonly array $parameters = [],
        public readonly array $types = [],
    ) {}

    public static function built(Connection $connection, QueryBuilder $builder): self
    {
        return new self($connection, $builder->getSQL(), $builder->getParameters(), $builder->getParameterTypes());
    }

    /** Other SQL around the same parameters. */
    public function with(string $sql): self
    {
        return new self($this->connection, $sql, $this->parameters, $this->types);
    }

    public function limited(int $limit, int $offset = 0): self
    {
        return $this->with($this->connection->getDatabasePlatform()->modifyLimitQuery($this->sql, $limit, $offset));
    }

    public function run(): Result
    {
        return $this->connection->executeQuery($this->sql, $this->parameters, $this->types);
    }

    /** @return list<array<string, mixed>> */
    public function records(): array
    {
        return self::next($this->run(), PHP_INT_MAX);
    }

    /** @return list<array<string, mixed>> */
    public static function next(Result $result, int $count): array
    {
        $width = $result->columnCount();
        $records = [];

        while (count($records) < $count && ($record = $result->fetchAssociative()) !== false) {
            $records[] = $record;
        }

        return $records !== [] && count($records[0]) < $width ? throw DatabaseException::repeatedColumn() : $records;
    }
}
