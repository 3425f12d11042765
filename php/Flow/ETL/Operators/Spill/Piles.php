<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Spill;

use Flow\ETL\Storage\FilesystemRowsStorage;
use Flow\ETL\Storage\OneFileRowsStorage;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * Numbered piles of spilled batches. Whoever makes them clears them in a `finally`.
 *
 * @internal
 */
final class Piles
{
    private ?RowsStorage $storage = null;

    /** Keeps these piles apart from whatever else is in a user's storage. */
    private readonly string $prefix;

    /** @var array<int, int> the rows of each pile */
    private array $counts = [];

    public function __construct(
        private readonly Budget $budget,
    ) {
        $this->prefix = 'spill-' . bin2hex(random_bytes(8)) . '-';
    }

    public function add(int $pile, Rows $rows): void
    {
        $this->counts[$pile] = $this->count($pile) + $rows->count();
        $this->storage()->append($this->prefix . $pile, $rows);
        $this->budget->tick();
    }

    /** @param iterable<Rows> $batches */
    public function addAll(int $pile, iterable $batches): void
    {
        foreach ($batches as $rows) {
            $this->add($pile, $rows);
        }
    }

    public function count(int $pile): int
    {
        return $this->counts[$pile] ?? 0;
    }

    /** @return list<int> the piles that have rows, ascending */
    public function numbers(): array
    {
        $numbers = array_keys($this->counts);
        sort($numbers);

        return $numbers;
    }

    /** @return Generator<int, Rows> */
    public function read(int $pile): Generator
    {
        if (array_key_exists($pile, $this->counts)) {
            foreach ($this->storage()->read($this->prefix . $pile, new PhpBackend()) as $rows) {
                $this->budget->tick();

                yield $rows;
            }
        }
    }

    public function clear(): void
    {
        foreach ($this->numbers() as $pile) {
            $this->storage()->delete($this->prefix . $pile);
        }

        $this->counts = [];
    }

    /** Made on first use, so that a step that spills nothing touches no directory. */
    private function storage(): RowsStorage
    {
        if ($this->storage === null) {
            $chosen = $this->budget->storage ?? new FilesystemRowsStorage();
            $this->storage = $chosen instanceof FilesystemRowsStorage
                ? new OneFileRowsStorage($chosen->directory())
                : $chosen;
        }

        return $this->storage;
    }
}
