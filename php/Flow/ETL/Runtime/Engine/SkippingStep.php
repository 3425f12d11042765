<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

use Closure;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Outcome;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Throwable;

/**
 * Takes batches through a step, and leaves out the single rows that it fails on.
 *
 * @internal
 */
final class SkippingStep
{
    /**
     * @param Closure(Rows, int): Outcome $apply
     * @param Closure(Throwable, Rows): bool $skips asked about each failure and its row
     */
    public function __construct(
        private readonly Closure $apply,
        private readonly Closure $skips,
        private readonly Backend $backend,
    ) {}

    /** @return Outcome with a failure only if that was not to be skipped */
    public function apply(Rows $rows, int $firstRowIndex): Outcome
    {
        $parts = [];
        $size = $rows->count();
        $growth = 2;

        for ($done = 0; $done < $rows->count();) {
            $piece = $rows->slice($done, min($size, $rows->count() - $done));
            $outcome = $this->attempt($piece, $firstRowIndex + $done);
            $failedRow = $outcome->failedRow ?? ($piece->count() === 1 ? 0 : null);

            if (!$outcome->rows->isEmpty()) {
                $parts[] = $outcome->rows;
            }

            if ($outcome->failure === null) {
                [$done, $size] = [$done + $piece->count(), min($size * $growth, $rows->count())];
            } elseif ($failedRow === null) {
                // A transformer does not say which row it failed on, so it gets them one at a time.
                [$size, $growth] = [1, 1];
            } elseif (($this->skips)($outcome->failure, $piece->slice($failedRow, 1))) {
                // Each attempt may evaluate its whole piece, so pieces start small again: failures come in runs.
                [$done, $size] = [$done + $failedRow + 1, 1];
            } else {
                return new Outcome($this->joined($parts, $rows), $outcome->failure);
            }

            if ($outcome->isLast) {
                return new Outcome($this->joined($parts, $rows), isLast: true);
            }
        }

        return new Outcome($this->joined($parts, $rows));
    }

    /**
     * Judges only the rows that the kernel of this function has set aside.
     *
     * @param list<int> $rejects ascending
     * @return ?Outcome null if all of those are left out, so that the kernel's result for the others stands
     */
    public function judge(ScalarFunction $function, Rows $rows, int $firstRowIndex, array $rejects): ?Outcome
    {
        // Plain arrays are far cheaper to take single rows from.
        $suspects = $rows->gather($rejects)->adoptedBy(new PhpBackend());
        $batch = new Batch($suspects, $this->backend);
        $failures = [];

        foreach ($rejects as $number => $position) {
            $one = $batch->part([$number]);
            $one->evaluate($function);
            // The step may still refuse the function's value, such as a null.
            $failure =
                $one->failure($firstRowIndex + $position)
                ?? $this->attempt($rows->slice($position, 1), $firstRowIndex + $position)->failure;

            if ($failure === null) {
                return $this->apply($rows, $firstRowIndex);
            }

            $failures[] = $failure;
        }

        foreach ($failures as $number => $failure) {
            if (!($this->skips)($failure, $suspects->slice($number, 1))) {
                $before = $rows->gather(array_values(array_diff(range(0, $rejects[$number]), $rejects)));

                return new Outcome($this->attempt($before, $firstRowIndex)->rows, $failure);
            }
        }

        return null;
    }

    private function attempt(Rows $rows, int $firstRowIndex): Outcome
    {
        try {
            return ($this->apply)($rows, $firstRowIndex);
        } catch (Throwable $thrown) {
            return new Outcome($rows->take(0), $thrown);
        }
    }

    /** @param list<Rows> $parts */
    private function joined(array $parts, Rows $input): Rows
    {
        return count($parts) > 1
            ? Rows::concat($parts[0]->schema(), $this->backend, ...$parts)
            : $parts[0] ?? $input->take(0);
    }
}
