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
    private readonly ExactSum|FloatSum $sums;

    private readonly Counter $counts;

    /** @param Closure(int|float|string, int): mixed $finish gets a group's total and its number of values */
    public function __construct(
        private readonly ColumnKind $kind,
        bool $exact,
        private readonly Closure $finish,
    ) {
        $this->sums =
            $exact || $kind === ColumnKind::Integer || $kind === ColumnKind::Decimal ? new ExactSum() : new FloatSum();
        $this->counts = new Counter();
    }

    public function add(array $groups, array $values): void
    {
        if ($this->kind === ColumnKind::String) {
            $values = array_map(static fn(mixed $text): ?float => is_numeric($text) ? (float) $text : null, $values);
        }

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
