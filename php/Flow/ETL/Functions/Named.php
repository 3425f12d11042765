<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

/**
 * An expression with the name that `as()` gave it. Inside another expression the name means nothing.
 *
 * @internal
 */
final class Named extends Shorthand
{
    public function __construct(
        public readonly ScalarFunction $operand,
        public readonly string $alias,
    ) {
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        return $this->operand;
    }

    public function children(): array
    {
        return [$this->operand];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0], $this->alias);
    }

    public function toString(): string
    {
        return Expressions::printOperand($this->operand);
    }
}
