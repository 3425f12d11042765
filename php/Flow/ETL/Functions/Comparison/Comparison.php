<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Comparison;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Infix;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Kernels\Keys;
use Flow\ETL\Kernels\Ordering;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Native\BooleanType;

/** @internal */
final class Comparison extends BuiltinFunction implements Infix
{
    public function __construct(
        public readonly ComparisonOperator $operator,
        public readonly ScalarFunction $left,
        public readonly ScalarFunction $right,
    ) {
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        if ($this->operator->isStrict()) {
            return StrictComparison::settle($this);
        }

        if (Coercion::wouldRound($this->left, $this->right)) {
            return $this;
        }

        [$left, $right] = Coercion::forComparison($this->left, $this->right, $this->operator->orders());

        foreach ($this->operator->orders() ? [$left, $right] : [] as $side) {
            TypeErrors::requireOrder("{$this->operator->name}()", $side);
        }

        return new self($this->operator, $left, $right);
    }

    public function evaluate(Batch $batch): array
    {
        $type = Expressions::type($this->left);
        $left = $batch->evaluate($this->left);
        $right = $batch->evaluate($this->right);

        if (!Ordering::exists($type)) {
            $left = Keys::of($type, $left);
            $right = Keys::of($type, $right);
        }

        $answers = $this->operator->answers();
        $strict = $this->operator->isStrict();
        $results = [];

        foreach (Ordering::signs(ColumnKind::of($type), $left, $right, $batch->count) as $row => $sign) {
            if ($sign === null && $strict) {
                $sign = $left[$row] === $right[$row] ? 0 : 1;
            }

            $results[] = $sign === null ? null : $answers[$sign];
        }

        return $results;
    }

    public function returns(): Type
    {
        return $this->operator->isStrict() ? new BooleanType() : $this->nullWithOperands(new BooleanType());
    }

    public function children(): array
    {
        return [$this->left, $this->right];
    }

    public function withChildren(array $children): static
    {
        return new self($this->operator, $children[0], $children[1]);
    }

    public function toString(): string
    {
        return (
            Expressions::printOperand($this->left)
            . " {$this->operator->value} "
            . Expressions::printOperand($this->right)
        );
    }
}
