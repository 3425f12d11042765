<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\Window;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\Functions\WindowFunction;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Counter;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Native\IntegerType;

/**
 * Counts the values that are not null or, without a column, the rows.
 *
 * @internal
 */
final class Count implements AggregatingFunction, WindowFunction
{
    /** @param ?string $name of a count of rows, which has no column to give an alias */
    public function __construct(
        private readonly ?Reference $reference = null,
        private readonly ?string $name = null,
    ) {}

    public function reference(): ?Reference
    {
        return $this->reference;
    }

    public function definition(Schema $input): Definition
    {
        $name = $this->reference?->name() ?? '';

        return new Definition(
            $this->name ?? ($this->reference?->hasAlias() === true ? $name : "{$name}_count"),
            new IntegerType(),
        );
    }

    public function over(Window $window): WindowFunction
    {
        return new WindowCall(WindowKind::Count, $this->reference, $this, window: $window);
    }

    public function accumulator(Schema $input): Accumulator
    {
        return new Counter();
    }
}
