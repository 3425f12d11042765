<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\Types\Type;

/**
 * Lets an operand that is not deterministic appear several times in a tree and still run once per row.
 * Its first appearance must be evaluated for every row that the others are.
 *
 * @internal
 */
final class Once extends BuiltinFunction
{
    private function __construct(
        public readonly ScalarFunction $operand,
    ) {
        $this->nest();
    }

    public static function of(ScalarFunction $operand): ScalarFunction
    {
        return $operand->deterministic() ? $operand : new self($operand);
    }

    public function evaluate(Batch $batch): array
    {
        return $batch->evaluateOnce($this);
    }

    public function returns(): Type
    {
        return $this->operand->returns();
    }

    public function children(): array
    {
        return [$this->operand];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0]);
    }

    public function toString(): string
    {
        return Expressions::printOperand($this->operand);
    }
}
