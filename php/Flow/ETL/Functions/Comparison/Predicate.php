<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Comparison;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Infix;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Time\DateParsing;
use Flow\Types\Type;
use Flow\Types\Type\Native\BooleanType;

/**
 * A test of one value of any type. The answer is never null.
 *
 * @internal
 */
final class Predicate extends BuiltinFunction implements Infix
{
    public function __construct(
        public readonly PredicateKind $kind,
        public readonly ScalarFunction $operand,
    ) {
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        return new self($this->kind, DateParsing::tentative($this->operand));
    }

    public function evaluate(Batch $batch): array
    {
        $sought = match ($this->kind) {
            PredicateKind::isNull, PredicateKind::isNotNull => null,
            PredicateKind::isTrue => true,
            PredicateKind::isFalse => false,
        };
        $whenFound = $this->kind !== PredicateKind::isNotNull;
        $results = [];

        /** @var scalar|array<array-key, mixed>|null $value */
        foreach ($batch->evaluate($this->operand) as $value) {
            $results[] = $value === $sought ? $whenFound : !$whenFound;
        }

        return $results;
    }

    public function returns(): Type
    {
        return new BooleanType();
    }

    public function children(): array
    {
        return [$this->operand];
    }

    public function withChildren(array $children): static
    {
        return new self($this->kind, $children[0]);
    }

    public function toString(): string
    {
        return Expressions::printOperand($this->operand) . " {$this->kind->value}";
    }
}
