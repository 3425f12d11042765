<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Foundation\Exception\CacheException;
use Flow\ETL\Storage\KeyValue\Values;
use Flow\ETL\Storage\Serializer\Serializer;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Path;
use Flow\Filesystem\Stream\Sink;
use Flow\Filesystem\Stream\StringSource;
use Generator;

/**
 * The values of one write.
 *
 *     <name>               "1 <write> <batches> <rows> ", then the schema as MarkedSchema spells it
 *     <name>.<write>.<n>   batch n, from 0, as the serializer wrote it
 *
 * @internal
 */
final class KeyValueEntry implements CacheEntry
{
    private const VERSION = 1;
    private const STREAM = 'memory://batch';

    public function __construct(
        private readonly Values $values,
        private readonly Serializer $serializer,
        private readonly string $name,
        private readonly string $write,
        private readonly Schema $schema,
        private int $batches = 0,
        private int $rows = 0,
    ) {}

    /** Null also for a head that this release cannot read, which the next write then replaces. */
    public static function stored(Values $values, Serializer $serializer, string $name): ?self
    {
        $head = [];
        $pattern = '/^' . self::VERSION . ' (\w+) (\d{1,9}) (\d{1,18}) (.+)$/Ds';

        if (preg_match($pattern, $values->get($name) ?? '', $head) !== 1) {
            return null;
        }

        try {
            $schema = MarkedSchema::fromJson($head[4]);
        } catch (\Exception) {
            return null;
        }

        return new self($values, $serializer, $name, $head[1], $schema, (int) $head[2], (int) $head[3]);
    }

    public function schema(): Schema
    {
        return $this->schema;
    }

    public function rowCount(): int
    {
        return $this->rows;
    }

    public function batches(Backend $backend): Generator
    {
        foreach ($this->batchNames() as $name) {
            $bytes = $this->values->get($name) ?? throw CacheException::lost($name);

            yield $this->serializer
                ->unserialize(new StringSource(Path::from(self::STREAM), $bytes))
                ->withSchema($this->schema)
                ->adoptedBy($backend);
        }
    }

    public function isWhole(): bool
    {
        foreach ($this->batchNames() as $name) {
            if (!$this->values->has($name)) {
                return false;
            }
        }

        return true;
    }

    public function add(Rows $rows): void
    {
        $bytes = '';
        $collect = static function (string $part) use (&$bytes): void {
            $bytes .= $part;
        };
        $this->serializer->serialize($rows, new Sink(Path::from(self::STREAM), $collect, static fn(): bool => true));
        $this->set("{$this->name}.{$this->write}.{$this->batches}", $bytes);
        $this->batches++;
        $this->rows += $rows->count();
    }

    /** @return ?self the write that this one replaces */
    public function storeHead(): ?self
    {
        // A full cache makes room for later batches by dropping the first.
        if (!$this->isWhole()) {
            throw CacheException::notTaken($this->name);
        }

        $earlier = self::stored($this->values, $this->serializer, $this->name);
        $this->set(
            $this->name,
            self::VERSION . " {$this->write} {$this->batches} {$this->rows} " . MarkedSchema::toJson($this->schema),
        );

        return $earlier;
    }

    public function deleteBatches(): void
    {
        foreach ($this->batchNames() as $name) {
            $this->values->delete($name);
        }
    }

    /** @return Generator<int, string> */
    private function batchNames(): Generator
    {
        for ($index = 0; $index < $this->batches; $index++) {
            yield "{$this->name}.{$this->write}.{$index}";
        }
    }

    private function set(string $name, string $bytes): void
    {
        if (!$this->values->set($name, $bytes)) {
            throw CacheException::notTaken($name);
        }
    }
}
