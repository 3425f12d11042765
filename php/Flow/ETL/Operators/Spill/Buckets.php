<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Spill;

use Flow\ETL\Kernels\RowKeys;
use Flow\ETL\Values\Rows;

/**
 * Spills rows to piles by the hash of their key, keeping their order within each pile.
 *
 * @internal
 */
final class Buckets
{
    /** What a key and a position take while a load is being split. */
    public const BYTES_PER_ROW = 96;

    public readonly Piles $piles;

    /** @var array<int, string|false> the key of each pile, or false if it has several */
    private array $onlyKeys = [];

    /**
     * @param list<int> $keys
     * @param int $depth how often these rows have been split before; each depth has a hash of its own
     */
    public function __construct(
        private readonly array $keys,
        private readonly Budget $budget,
        private readonly int $depth,
    ) {
        $this->piles = new Piles($budget);
    }

    public function fill(Intake $intake): void
    {
        while ($intake->hasMore()) {
            $this->add($intake->load());
        }
    }

    /** Whether splitting the pile again would separate anything. */
    public function canSplit(int $pile): bool
    {
        return ($this->onlyKeys[$pile] ?? null) === false;
    }

    private function add(Rows $rows): void
    {
        [$positions, $onlyKeys, $depth, $buckets] = [[], $this->onlyKeys, $this->depth, $this->budget->buckets];

        foreach (RowKeys::grouping($rows, $this->keys) as $row => $key) {
            $pile = \abs(\crc32(\hash('xxh3', "{$depth}/{$key}", binary: true))) % $buckets;
            $positions[$pile][] = $row;

            if (($onlyKeys[$pile] ??= $key) !== $key) {
                $onlyKeys[$pile] = false;
            }
        }

        $this->onlyKeys = $onlyKeys;

        foreach ($positions as $pile => $ofPile) {
            foreach (array_chunk($ofPile, $this->budget->batchSize) as $chunk) {
                $this->piles->add($pile, $rows->gather($chunk));
            }
        }
    }
}
