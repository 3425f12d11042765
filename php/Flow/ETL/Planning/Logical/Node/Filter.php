<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Transformer\ScalarFunctionFilterTransformer;
use Flow\ETL\Planning\Logical\ColumnEdit;
use Flow\ETL\Values\Schema;

/** @internal */
final class Filter implements ColumnEdit
{
    /** @param bool $isHint whether a filter further on tests the rows, and this copy only serves to skip files */
    public function __construct(
        public readonly ScalarFunction $condition,
        public readonly bool $isHint = false,
    ) {}

    /** @param non-empty-list<ScalarFunction> $conjuncts */
    public static function of(array $conjuncts, bool $isHint = false): self
    {
        return new self(count($conjuncts) === 1 ? $conjuncts[0] : new All(...$conjuncts), $isHint);
    }

    /** @return non-empty-list<ScalarFunction> */
    public function conjuncts(): array
    {
        return $this->condition instanceof All ? $this->condition->operands : [$this->condition];
    }

    public function adds(Schema $input): ?string
    {
        return null;
    }

    public function details(): array
    {
        return ['Condition: ' . Expressions::print($this->condition)];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return $this->isHint ? [] : [new ScalarFunctionFilterTransformer($input, $this->condition)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [...$wanted, ...(Expressions::columns($this->condition) ?? $input->names())];
    }
}
