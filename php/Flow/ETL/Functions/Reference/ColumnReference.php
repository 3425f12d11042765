<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Reference;

use Flow\ETL\Functions\Arrays\Fields;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Misuse;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\ETL\Values\SortOrder;
use Flow\Types\Type;
use Flow\Types\Types;
use Stringable;

/** What `ref()` returns: a column by name, as an expression. */
final class ColumnReference extends BuiltinFunction implements Reference
{
    /**
     * The planner fills in `$index`, the column's position in the input, and `$type`.
     *
     * @internal
     */
    public function __construct(
        /** @internal */
        public readonly string $column,
        private readonly ?string $alias = null,
        /** @internal */
        public readonly ?int $index = null,
        private readonly ?Type $type = null,
    ) {}

    /** @internal */
    public static function of(string|Reference $column): Reference
    {
        return is_string($column) ? new self($column) : $column;
    }

    /** @internal */
    public static function named(mixed $column): self
    {
        return is_string($column) || is_int($column) || $column instanceof Stringable
            ? new self((string) $column)
            : throw Misuse::of($column);
    }

    /** The alias if there is one, else the column. */
    public function name(): string
    {
        return $this->alias ?? $this->column;
    }

    /** The column that is read. */
    public function to(): string
    {
        return $this->column;
    }

    /** Whether `as()` has given it a name of its own. */
    public function hasAlias(): bool
    {
        return $this->alias !== null;
    }

    /** Names the result of a `select()`, a group key or an aggregate. */
    public function as(string $alias): self
    {
        return new self($this->column, $alias);
    }

    /** This column in ascending order, for `sortBy()` and `orderBy()`. */
    public function asc(NullsOrder $nulls = NullsOrder::FIRST): SortColumn
    {
        return new SortColumn($this->column, SortOrder::ASC, $nulls);
    }

    /** This column in descending order, for `sortBy()` and `orderBy()`. */
    public function desc(NullsOrder $nulls = NullsOrder::LAST): SortColumn
    {
        return new SortColumn($this->column, SortOrder::DESC, $nulls);
    }

    /** This column as lists of structures, to `select()` fields from each item. */
    public function list(): Fields
    {
        return new Fields($this, ofEachItem: true);
    }

    /** This column as structures, to `select()` fields from. */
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
