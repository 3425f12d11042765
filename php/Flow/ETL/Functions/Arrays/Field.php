<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Arrays;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\Types\Type;
use Flow\Types\Type\Logical\StructureType;

/**
 * A structure's field by position, which unlike a path works for any name.
 *
 * @internal
 */
final class Field extends BuiltinFunction
{
    public function __construct(
        public readonly ScalarFunction $operand,
        public readonly int $position,
    ) {
        $this->nest();
    }

    public function evaluate(Batch $batch): array
    {
        /** @var list<?list<mixed>> $structures */
        $structures = $batch->evaluate($this->operand);

        return array_map(fn(?array $fields): mixed => $fields[$this->position] ?? null, $structures);
    }

    public function returns(): Type
    {
        $type = Expressions::type($this->operand);

        return $type instanceof StructureType
            ? $this->nullWithOperands(array_values($type->elements())[$this->position])
            : throw TypeErrors::operand('unpack()', 'a structure', $this->operand);
    }

    public function children(): array
    {
        return [$this->operand];
    }

    public function withChildren(array $children): static
    {
        return new self($children[0], $this->position);
    }
}
