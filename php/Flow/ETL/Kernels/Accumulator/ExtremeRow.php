<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

use Flow\Types\Type;

/**
 * Of pairs of a value and its rank, each group's value with the smallest or the largest rank; the first of equal ones.
 *
 * @internal
 */
final class ExtremeRow implements Accumulator
{
    private readonly Extreme $extreme;

    public function __construct(
        public readonly Type $rank,
        public readonly bool $largest,
    ) {
        $this->extreme = new Extreme($rank, $largest);
    }

    /**
     * @param list<mixed> $pairs
     * @return array{list<mixed>, list<mixed>}
     */
    public static function unpair(array $pairs): array
    {
        $field = static fn(int $position): array => array_map(static fn(mixed $pair): mixed => \is_array($pair)
            ? $pair[$position]
            : null, $pairs);

        return [$field(0), $field(1)];
    }

    public function add(array $groups, array $values): void
    {
        [$picks, $ranks] = self::unpair($values);
        $this->extreme->addRanked($groups, $picks, $ranks);
    }

    public function results(): array
    {
        return $this->extreme->results();
    }
}
