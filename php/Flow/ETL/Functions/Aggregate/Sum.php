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
use Flow\ETL\Kernels\Accumulator\Total;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\FloatType;

/** @internal */
final class Sum extends NumberAggregate implements WindowFunction
{
    /** @param bool $exact floats are added as the decimals that they print as */
    public function __construct(
        Reference $reference,
        public readonly bool $exact = false,
    ) {
        parent::__construct($reference);
    }

    public function over(Window $window): WindowFunction
    {
        return new WindowCall(WindowKind::Sum, $this->reference, $this, window: $window);
    }

    public function accumulator(Schema $input): Accumulator
    {
        $column = $this->column($input);
        $type = $this->resultType($column);

        return new Total(Expressions::kind($column), $this->exact, fn(
            int|float|string $total,
            int $_count,
        ): mixed => match (true) {
            $type instanceof FloatType => (float) $total,
            $type instanceof DecimalType => $this->fitted((string) $total, $type),
            default => (string) (int) $total === (string) $total ? (int) $total : throw $this->overflow($type),
        });
    }

    protected function name(): string
    {
        return 'sum';
    }

    protected function suffix(): string
    {
        return '_sum';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        $type = Expressions::type($column);

        return match (true) {
            $type instanceof DecimalType => new DecimalType(DecimalType::MAX_PRECISION, $type->scale),
            $this->numberKind($column) === ColumnKind::Integer => $type,
            default => new FloatType(),
        };
    }
}
