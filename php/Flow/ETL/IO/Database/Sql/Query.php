<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

use Closure;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Database\PageSize;
use Flow\ETL\Values\Rows\BatchSize;
use Generator;

/**
 * A statement on its connection.
 *
 * @internal
 */
final class Query extends Statement
{
    /**
     * @param array<string, mixed>|list<mixed> $parameters
     * @param array<array-key, mixed> $types
     */
    public function __construct(
        public readonly ReadingConnection $connection,
        string $sql,
        array $parameters = [],
        array $types = [],
    ) {
        parent::__construct($sql, $parameters, $types);
    }

    /** Other SQL around the same parameters. */
    public function with(string $sql): self
    {
        return new self($this->connection, $sql, $this->parameters, $this->types);
    }

    public function limited(?int $limit, int $offset = 0): self
    {
        return $this->with($this->connection->limited($this->sql, $limit, $offset));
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
        $mayStream = in_array($this->connection->engine(), [Engine::PostgreSql, Engine::Other], true);

        foreach ($this->connection->pages($this, $size) as $page) {
            yield $mayStream ? array_map(self::withoutStreams(...), $page) : $page;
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
