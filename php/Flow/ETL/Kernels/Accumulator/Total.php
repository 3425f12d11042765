<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

use Closure;
use Flow\ETL\Values\Column\ColumnKind;

/**
 * The sum of each group, by the method that suits the column's type, passed through a last step.
 *
 * @internal
 */
final class Total implements Accumulator
{
    public readonly bool $isExact;

    private readonly ExactSum|FloatSum $sums;

    private readonly Counter $counts;

    /** @param Closure(int|float|string, int): mixed $finish gets a group's total and its number of values */
    public function __construct(
        private readonly ColumnKind $kind,
        bool $exact,
        public readonly Closure $finish,
    ) {
        $this->isExact = $exact || $kind === ColumnKind::Integer || $kind === ColumnKind::Decimal;
        $this->sums = $this->isExact ? new ExactSum() : new FloatSum();
        $this->counts = new Counter();
    }

    /**
     * @param list<mixed> $values
     * @return list<int|float|string|null> with null for text that is not a number
     */
    public function numbers(array $values): array
    {
        /** @var list<int|float|string|null> */
        return $this->kind === ColumnKind::String
            ? array_map(static fn(mixed $text): ?float => is_numeric($text) ? (float) $text : null, $values)
            : $values;
    }

    public function add(array $groups, array $values): void
    {
        $values = $this->numbers($values);
        $this->sums->add($groups, $values);
        $this->counts->add($groups, $values);
    }

    public function results(): array
    {
        $counts = $this->counts->results();
        $results = [];

        foreach ($this->sums->results() as $group => $total) {
            $results[$group] = ($this->finish)($total, $counts[$group]);
        }

        return $results;
    }
}
