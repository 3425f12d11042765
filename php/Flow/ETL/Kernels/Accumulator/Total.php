<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

use Closure;
use Flow\ETL\Values\Schema\ColumnKind;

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
        ColumnKind $kind,
        bool $exact,
        public readonly Closure $finish,
    ) {
        $this->isExact = $exact || $kind === ColumnKind::Integer || $kind === ColumnKind::Decimal;
        $this->sums = $this->isExact ? new ExactSum() : new FloatSum();
        $this->counts = new Counter();
    }

    public function add(array $groups, array $values): void
    {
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
