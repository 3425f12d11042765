<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Reference;

use Flow\ETL\Functions\Arrays\Fields;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\ETL\Values\SortOrder;
use Flow\Types\Type;
use Flow\Types\Types;

final class ColumnReference extends BuiltinFunction implements Reference
{
    /** The planner fills in `$index`, the column's position in the input, and `$type`. */
    public function __construct(
        public readonly string $column,
        private readonly ?string $alias = null,
        public readonly ?int $index = null,
        private readonly ?Type $type = null,
    ) {}

    /** @internal */
    public static function of(string|Reference $column): Reference
    {
        return is_string($column) ? new self($column) : $column;
    }

    public function name(): string
    {
        return $this->alias ?? $this->column;
    }

    public function to(): string
    {
        return $this->column;
    }

    public function hasAlias(): bool
    {
        return $this->alias !== null;
    }

    public function as(string $alias): self
    {
        return new self($this->column, $alias);
    }

    public function asc(NullsOrder $nulls = NullsOrder::FIRST): SortColumn
    {
        return new SortColumn($this->column, SortOrder::ASC, $nulls);
    }

    public function desc(NullsOrder $nulls = NullsOrder::LAST): SortColumn
    {
        return new SortColumn($this->column, SortOrder::DESC, $nulls);
    }

    public function list(): Fields
    {
        return new Fields($this, ofEachItem: true);
    }

    public function structure(): Fields
    {
        return new Fields($this, ofEachItem: false);
    }

    /** @internal */
    public function resolve(Schema $schema): self
    {
        $definition = $schema->get($this->column);
        $type = $definition->isNullable() ? Types::optional($definition->type()) : $definition->type();

        return new self($this->column, $this->alias, $schema->indexOf($this->column), $type);
    }

    public function evaluate(Batch $batch): array
    {
        return $batch->column($this->column);
    }

    public function returns(): Type
    {
        return $this->type ?? throw TypeErrors::unresolved("column \"{$this->column}\"");
    }

    public function resolved(): bool
    {
        return $this->type !== null;
    }

    public function children(): array
    {
        return [];
    }

    public function withChildren(array $children): static
    {
        return $this;
    }

    public function toString(): string
    {
        return $this->column;
    }
}
