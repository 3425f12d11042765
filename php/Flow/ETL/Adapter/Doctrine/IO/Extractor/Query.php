<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

use Closure;
use Doctrine\DBAL\Connection;
use Doctrine\DBAL\Query\QueryBuilder;
use Doctrine\DBAL\Result;
use Doctrine\DBAL\Types\DecimalType;
use Doctrine\DBAL\Types\FloatType;
use Doctrine\DBAL\Types\Type;
use Flow\ETL\Adapter\Doctrine\IO\Engine;
use Flow\ETL\Adapter\Doctrine\IO\Session\Session;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Database\PageSize;
use Flow\ETL\Values\Rows\BatchSize;
use Flow\Types\Value\Floats;
use Generator;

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

    public function limited(?int $limit, int $offset = 0): self
    {
        return $this->with($this->connection->getDatabasePlatform()->modifyLimitQuery($this->sql, $limit, $offset));
    }

    /** Under the session's settings as they are. */
    public function run(): Result
    {
        return $this->connection->executeQuery($this->sql, $this->exactParameters(), $this->types);
    }

    /** @return list<array<array-key, mixed>> */
    public function records(): array
    {
        $all = new PageSize(new BatchSize(PHP_INT_MAX, isExact: true));

        return Session::around($this->connection, fn(): array => $this->pages($all)->current() ?? []);
    }

    /**
     * Under the session's settings as they are.
     *
     * @return Generator<int, non-empty-list<array<array-key, mixed>>>
     */
    public function pages(PageSize $size): Generator
    {
        $result = $this->run();
        $mayStream = in_array(Engine::of($this->connection), [Engine::PostgreSql, Engine::Other], true);

        try {
            foreach (self::paged($result->fetchAssociative(...), $result->columnCount(), $size) as $page) {
                yield $mayStream ? array_map(self::withoutStreams(...), $page) : $page;
            }
        } finally {
            $result->free();
        }
    }

    /**
     * @param Closure(): (array<array-key, mixed>|false) $fetch
     *
     * @return Generator<int, non-empty-list<array<array-key, mixed>>>
     */
    public static function paged(Closure $fetch, int $width, PageSize $size): Generator
    {
        return $size->ofRecords(static function () use ($fetch, $width): array|false {
            $record = $fetch();

            return $record !== false && \count($record) < $width ? throw DatabaseException::repeatedColumn() : $record;
        });
    }

    /**
     * Drivers turn a float into text by the `precision` setting, which keeps 14 digits.
     *
     * @return array<string, mixed>|list<mixed>
     */
    public function exactParameters(): array
    {
        $exact = static fn(mixed $value): mixed => is_float($value) ? Floats::text($value) : $value;
        $parameters = $this->parameters;

        /** @var mixed $value */
        foreach ($parameters as $key => $value) {
            $type = $this->types[$key] ?? null;
            $converter = is_string($type) ? Type::getType($type) : $type;

            // Another type gets the value as it was given, to convert it.
            if (!$converter instanceof Type || $converter instanceof FloatType || $converter instanceof DecimalType) {
                $parameters[$key] = is_array($value) ? array_map($exact, $value) : $exact($value);
            }
        }

        /** @var array<string, mixed>|list<mixed> */
        return $parameters;
    }

    /**
     * @param array<array-key, mixed> $record
     *
     * @return array<array-key, mixed>
     */
    private static function withoutStreams(array $record): array
    {
        /** @var mixed $cell */
        foreach ($record as $name => $cell) {
            if (is_resource($cell)) {
                $record[$name] = stream_get_contents($cell);
            }
        }

        return $record;
    }
}
