<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Logic;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Infix;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\Types\Type;
use Flow\Types\Type\Native\BooleanType;

/**
 * Three-valued AND and OR. An operand is evaluated only for the rows that those before it left open.
 *
 * @internal
 */
abstract class Connective extends BuiltinFunction implements Infix
{
    /** @var non-empty-list<ScalarFunction> */
    public readonly array $operands;

    final public function __construct(mixed ...$operands)
    {
        $flat = [];

        foreach (array_map(Expressions::required(...), $operands) as $operand) {
            array_push($flat, ...$operand instanceof static ? $operand->operands : [$operand]);
        }

        $this->operands = $flat === []
            ? throw new InvalidArgumentException('all() and any() need at least one condition.')
            : $flat;
        $this->nest();
    }

    /** The operand value that settles the answer. */
    abstract protected function decisive(): bool;

    final public function settle(): ScalarFunction
    {
        return $this->withChildren(array_map(fn(ScalarFunction $operand): ScalarFunction => TypeErrors::requireBoolean(
            $this->keyword(),
            $operand,
        ), $this->operands));
    }

    final public function evaluate(Batch $batch): array
    {
        $decisive = $this->decisive();
        $results = array_fill(0, $batch->count, !$decisive);
        $open = array_keys($results);

        foreach ($this->operands as $operand) {
            $stillOpen = [];

            /** @var ?bool $value */
            foreach ($batch->evaluateAt($operand, $open) as $index => $value) {
                $row = $open[$index];

                if ($value === $decisive) {
                    $results[$row] = $decisive;
                    continue;
                }

                if ($value === null) {
                    $results[$row] = null;
                }

                $stillOpen[] = $row;
            }

            $open = $stillOpen;
        }

        return $results;
    }

    final public function returns(): Type
    {
        return $this->nullWithOperands(new BooleanType());
    }

    final public function children(): array
    {
        return $this->operands;
    }

    final public function withChildren(array $children): static
    {
        return new static(...$children);
    }

    final public function toString(): string
    {
        return implode(" {$this->keyword()} ", array_map(static fn(ScalarFunction $operand): string => $operand
            instanceof self
                ? Expressions::printOperand($operand)
                : Expressions::print($operand), $this->operands));
    }

    private function keyword(): string
    {
        return $this->decisive() ? 'OR' : 'AND';
    }
}
