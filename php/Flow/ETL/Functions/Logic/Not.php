<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Logic;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Infix;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\Types\Type;
use Flow\Types\Type\Native\BooleanType;

/** @internal */
final class Not extends BuiltinFunction implements Infix
{
    public readonly ScalarFunction $operand;

    public function __construct(mixed $operand)
    {
        $this->operand = Expressions::required($operand);
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        return new self(TypeErrors::requireBoolean('NOT', $this->operand));
    }

    public function evaluate(Batch $batch): array
    {
        $results = [];

        /** @var ?bool $value */
        foreach ($batch->evaluate($this->operand) as $value) {
            $results[] = $value === null ? null : $value === false;
        }

        return $results;
    }

    public function returns(): Type
    {
        return $this->nullWithOperands(new BooleanType());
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
        return 'NOT ' . Expressions::printOperand($this->operand);
    }
}
