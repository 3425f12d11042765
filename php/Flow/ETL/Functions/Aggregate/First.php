<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Window;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Edge;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;

/** @internal */
final class First extends ColumnAggregate implements WindowFunction
{
    public function __construct(
        Reference $reference,
        public readonly bool $ignoresNulls = false,
    ) {
        parent::__construct($reference);
    }

    public function over(Window $window): WindowFunction
    {
        return new WindowCall(WindowKind::First, $this->reference, $this, window: $window);
    }

    public function accumulator(Schema $input): Accumulator
    {
        return new Edge(last: false, ignoresNulls: $this->ignoresNulls);
    }

    protected function suffix(): string
    {
        return '_first';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        return Expressions::type($column);
    }
}
