<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Choice;

use Error;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Types\Type;
use Flow\Types\Types;

/**
 * Null for the rows that the operand fails on. A mistake in the program, such as a TypeError in a callback, still stops
 * the run.
 *
 * @internal
 */
final class Optional extends BuiltinFunction
{
    public readonly ScalarFunction $operand;

    public function __construct(mixed $operand)
    {
        $this->operand = Expressions::required($operand);
        $this->nest();
    }

    public function evaluate(Batch $batch): array
    {
        // A failure throws away the work on later rows. So a callback gets one row at a time, lest it run twice,
        // and anything else gets a window that shrinks at a failure and grows again without one.
        $growth = $this->operand->deterministic() ? 2 : 1;
        $window = $growth === 1 ? 1 : $batch->count;
        $results = [];

        while (count($results) < $batch->count) {
            $first = count($results);
            $part = $batch->part(range($first, min($first + $window, $batch->count) - 1));
            array_push($results, ...$part->cut($part->evaluate($this->operand)));
            $failure = $part->failure(0);
            $window = $failure === null ? $window * $growth : 1;

            if ($failure instanceof Error || $failure instanceof InvalidLogicException) {
                $batch->failAs($part, count($results));
            } elseif ($failure !== null) {
                $results[] = null;
            }
        }

        return $results;
    }

    public function returns(): Type
    {
        return Types::optional($this->operand->returns());
    }

    public function children(): array
    {
        return [$this->operand];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0]);
    }
}
