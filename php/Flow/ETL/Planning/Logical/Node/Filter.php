<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Operators\Transformer\ScalarFunctionFilterTransformer;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/** @internal */
final class Filter implements Node
{
    public function __construct(
        public readonly ScalarFunction $condition,
    ) {}

    /** @param non-empty-list<ScalarFunction> $conjuncts */
    public static function of(array $conjuncts): self
    {
        return new self(count($conjuncts) === 1 ? $conjuncts[0] : new All(...$conjuncts));
    }

    /** @return non-empty-list<ScalarFunction> */
    public function conjuncts(): array
    {
        return $this->condition instanceof All ? $this->condition->operands : [$this->condition];
    }

    public function details(): array
    {
        return ['Condition: ' . Expressions::print($this->condition)];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new ScalarFunctionFilterTransformer($input, $this->condition)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [...$wanted, ...(Expressions::columns($this->condition) ?? $input->names())];
    }
}
