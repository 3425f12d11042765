<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Spill;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Storage\FilesystemRowsStorage;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Storage\TemporaryRowsStorage;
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
        $this->budget->spilledRows += $rows->count();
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
        if (!array_key_exists($pile, $this->counts)) {
            return;
        }

        $left = $this->counts[$pile];
        $this->storage()->close($this->prefix . $pile);

        foreach ($this->storage()->get($this->prefix . $pile) as $rows) {
            $left -= $rows->count();
            $this->budget->tick();

            yield $rows->adoptedBy(new PhpBackend());
        }

        // A cache may drop what it was given.
        if ($left > 0) {
            throw new RuntimeException(
                "The storage() of this step lost {$left} spilled rows. Give it more room, or use one that evicts nothing.",
            );
        }
    }

    public function clear(): void
    {
        foreach ($this->numbers() as $pile) {
            $this->storage()->remove($this->prefix . $pile);
        }

        $this->counts = [];
    }

    /** Made on first use, so that a step that spills nothing touches no directory. */
    private function storage(): RowsStorage
    {
        $chosen = $this->budget->storage;

        return $this->storage ??= $chosen instanceof FilesystemRowsStorage
            ? $chosen->temporary()
            : $chosen ?? new TemporaryRowsStorage();
    }
}
