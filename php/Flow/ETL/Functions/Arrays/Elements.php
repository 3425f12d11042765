<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Arrays;

use Flow\ETL\Functions\ArrayExpand\ArrayExpand;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;

/**
 * All that an `expand()` stands for in one row, as a list.
 *
 * @internal
 */
final class Elements extends BuiltinFunction
{
    public function __construct(
        public readonly Expand $expand,
    ) {
        $this->nest();
    }

    public function settle(): ScalarFunction
    {
        $operand = Containers::require('expand()', $this->expand->operand);

        return (
            $this->expand->mode === ArrayExpand::VALUES && Expressions::type($operand) instanceof ListType
                ? $operand
                : $this->withChildren([$operand])
        );
    }

    public function evaluate(Batch $batch): array
    {
        return $this->expand->elements($batch);
    }

    public function canFail(): bool
    {
        return $this->expand->canFail();
    }

    public function returns(): Type
    {
        return $this->nullWithOperands(new ListType($this->expand->returns()));
    }

    public function children(): array
    {
        return $this->expand->children();
    }

    public function withChildren(array $children): static
    {
        return new self($this->expand->withChildren($children));
    }
}
