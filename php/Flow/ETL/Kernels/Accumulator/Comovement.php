<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

use Flow\ETL\Kernels\Moments;

/**
 * The correlation of each group's pairs of numbers.
 *
 * @internal
 */
final class Comovement implements Accumulator
{
    /** @var array<int, Moments> */
    private array $moments = [];

    public function add(array $groups, array $values): void
    {
        /** @var ?array{?float, ?float} $pair */
        foreach ($values as $row => $pair) {
            $one = Moments::of($pair[0] ?? null, $pair[1] ?? null);
            $before = $this->moments[$groups[$row]] ?? null;

            if ($one !== null) {
                $this->moments[$groups[$row]] = $before === null ? $one : Moments::merge($before, $one);
            }
        }
    }

    /** @return array<int, ?float> */
    public function results(): array
    {
        return array_map(static fn(Moments $moments): ?float => $moments->correlation(), $this->moments);
    }
}
