<?php

declare(strict_types=1);

namespace Flow\Filesystem;

use ArrayIterator;
use Countable;
use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Filesystem\Path\PartitionPath;
use IteratorAggregate;

/** @implements IteratorAggregate<int, Partition> */
final readonly class Partitions implements Countable, IteratorAggregate
{
    /** @var array<array-key, Partition> by name */
    private array $partitions;

    public function __construct(Partition ...$partitions)
    {
        $this->partitions = array_column($partitions, null, 'name');
    }

    /** @internal Those that the directories of a path spell out. */
    public static function in(string $path): self
    {
        $partitions = [];

        foreach (explode('/', $path, -1) as $directory) {
            foreach (strpbrk($directory, '*?[{') === false ? PartitionPath::parse($directory) : [] as $name => $value) {
                $partitions[] = new Partition((string) $name, $value);
            }
        }

        return new self(...$partitions);
    }

    public function count(): int
    {
        return count($this->partitions);
    }

    public function get(string $name): Partition
    {
        return $this->partitions[$name] ?? throw new InvalidArgumentException("There is no partition \"{$name}\".");
    }

    /** @return ArrayIterator<int, Partition> */
    public function getIterator(): ArrayIterator
    {
        return new ArrayIterator($this->toArray());
    }

    public function has(string $name): bool
    {
        return array_key_exists($name, $this->partitions);
    }

    /** @return list<Partition> */
    public function toArray(): array
    {
        return array_values($this->partitions);
    }
}
