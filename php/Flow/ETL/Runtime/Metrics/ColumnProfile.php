<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Closure;
use Flow\ETL\Kernels\Keys;
use Flow\ETL\Kernels\Ordering;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;

/**
 * Gathers a column's statistics in bounded memory.
 *
 * Distinct values are counted by adaptive sampling: whenever there are too many hashes, one more of their bits has
 * to be zero, and each that is left stands for twice as many values.
 *
 * @internal
 */
final class ColumnProfile
{
    private const MOST_HASHES = 16_384;

    private int $nullCount = 0;
    private int $mask = 0;

    /** @var array<int, int> */
    private array $hashes = [];

    /** @var list<mixed> */
    private array $range = [];

    /** @var list<int> */
    private array $lengths = [];

    public function __construct(
        private readonly Definition $column,
    ) {}

    public function add(Column $column): void
    {
        $values = array_values(array_filter($column->physicals(), static fn(mixed $value): bool => $value !== null));
        $this->nullCount += $column->count() - count($values);

        if ($values === []) {
            return;
        }

        $this->sample($values);
        $this->measure($values);

        if (Ordering::exists($this->column->type())) {
            $candidates = [...$this->range, ...$values];
            $this->range = [$this->extreme($candidates, -1), $this->extreme($candidates, 1)];
        }
    }

    public function statistics(): ColumnStatistics
    {
        return new ColumnStatistics(
            $this->column,
            $this->nullCount,
            count($this->hashes) * ($this->mask + 1),
            [$this->range[0] ?? null, $this->range[1] ?? null],
            [$this->lengths[0] ?? null, $this->lengths[1] ?? null],
        );
    }

    /** @param list<mixed> $values */
    private function sample(array $values): void
    {
        foreach (Keys::of($this->column->type(), $values) as $key) {
            $hash = (int) unpack('J', hash('xxh3', (string) $key, true))[1];

            if (($hash & $this->mask) === 0) {
                $this->hashes[$hash] = $hash;
            }
        }

        while (count($this->hashes) > self::MOST_HASHES) {
            $this->mask = ($this->mask * 2) + 1;
            $this->hashes = array_filter($this->hashes, fn(int $hash): bool => ($hash & $this->mask) === 0);
        }
    }

    /** @param list<mixed> $values */
    private function measure(array $values): void
    {
        /** @var null|Closure(mixed): int $length */
        $length = match (ColumnKind::of($this->column->type())) {
            ColumnKind::String => mb_strlen(...),
            ColumnKind::Binary => strlen(...),
            ColumnKind::List, ColumnKind::Map => count(...),
            default => null,
        };
        $lengths = $length === null ? [] : [...$this->lengths, ...array_map($length, $values)];
        $this->lengths = $lengths === [] ? [] : [min($lengths), max($lengths)];
    }

    /**
     * Halves the field in each round, as in a knockout. Of equal values the earlier wins.
     *
     * @param list<mixed> $values
     * @param int $sign -1 for the least, 1 for the greatest
     */
    private function extreme(array $values, int $sign): mixed
    {
        $kind = ColumnKind::of($this->column->type());

        while (count($values) > 1) {
            $pairs = array_chunk($values, 2);
            $values = array_values(array_column($pairs, 0));
            $rivals = array_values(array_column($pairs, 1));

            foreach (Ordering::signs($kind, $rivals, $values, count($rivals)) as $pair => $outcome) {
                $values[$pair] = $outcome === $sign ? $rivals[$pair] : $values[$pair];
            }

            $values = array_values($values);
        }

        return $values[0];
    }
}
