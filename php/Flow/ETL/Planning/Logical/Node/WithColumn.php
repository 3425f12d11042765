<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Planning\Logical\ColumnEdit;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/** @internal */
final class WithColumn implements ColumnEdit
{
    public readonly string $name;

    public function __construct(
        public readonly string|Definition $column,
        public readonly ScalarFunction $function,
    ) {
        $this->name = is_string($column) ? $column : $column->name();
    }

    public function adds(Schema $input): ?string
    {
        return $input->has($this->name) ? null : $this->name;
    }

    public function details(): array
    {
        return ["Column: {$this->name} = " . Expressions::print($this->function), "Changes columns: {$this->name}"];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new ScalarFunctionTransformer($input, $this->column, $this->function)];
    }

    /** A column that is replaced stays needed, since it holds the place of the new one. */
    public function needs(array $wanted, Schema $input): array
    {
        return [
            ...array_filter($wanted, $input->has(...)),
            ...(Expressions::columns($this->function) ?? $input->names()),
        ];
    }
}
