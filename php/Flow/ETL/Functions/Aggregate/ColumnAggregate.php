<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;

/** @internal */
abstract class ColumnAggregate implements AggregatingFunction
{
    public function __construct(
        protected Reference $reference,
    ) {}

    abstract protected function suffix(): string;

    abstract protected function resultType(ScalarFunction $column): Type;

    final public function reference(): Reference
    {
        return $this->reference;
    }

    final public function definition(Schema $input): Definition
    {
        $name = $this->reference->name() . ($this->reference->hasAlias() ? '' : $this->suffix());

        return new Definition($name, $this->resultType($this->column($input)), nullable: true);
    }

    final protected function column(Schema $input): ScalarFunction
    {
        return Expressions::bind($this->reference, $input);
    }
}
