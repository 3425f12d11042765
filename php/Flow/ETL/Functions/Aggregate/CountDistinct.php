<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\Counter;
use Flow\ETL\Kernels\Accumulator\Unique;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Native\IntegerType;

/**
 * Counts the distinct values that are not null.
 *
 * @internal
 */
final class CountDistinct implements AggregatingFunction
{
    public function __construct(
        private readonly Reference $reference,
    ) {}

    public function reference(): Reference
    {
        return $this->reference;
    }

    public function definition(Schema $input): Definition
    {
        $suffix = $this->reference->hasAlias() ? '' : '_count_distinct';

        return new Definition($this->reference->name() . $suffix, new IntegerType());
    }

    public function accumulator(Schema $input): Accumulator
    {
        return new Unique($input->get($this->reference->to())->type(), new Counter());
    }
}
