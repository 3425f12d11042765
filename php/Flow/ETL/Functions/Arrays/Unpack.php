<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Arrays;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * A container read as a structure of the declared columns, which `withColumn()` spreads into a column each.
 *
 * @internal
 */
final class Unpack extends BuiltinFunction
{
    public function __construct(
        public readonly ScalarFunction $operand,
        public readonly Schema $schema,
    ) {
        $this->nest();
    }

    /** Afterwards the operand is the structure itself. */
    public function settle(): ScalarFunction
    {
        $fields = [];

        foreach ($this->schema->all() as $column) {
            $fields[$column->name()] = $column->isNullable() ? Types::optional($column->type()) : $column->type();
        }

        return new self(
            Cast::implicit(Containers::require('unpack()', $this->operand), new StructureType($fields)),
            $this->schema,
        );
    }

    public function evaluate(Batch $batch): array
    {
        return $batch->evaluate($this->operand);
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
        return new self($children[0], $this->schema);
    }
}
