<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Conversion\Coercion;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;

/** @internal */
abstract class ColumnAggregate implements AggregatingFunction
{
    public function __construct(
        protected readonly Reference $reference,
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

    /** Text counts, since its numeric values are added up. */
    final protected static function requireNumbers(string $user, ScalarFunction $column): ColumnKind
    {
        TypeErrors::requireUnambiguous($column);

        return in_array(Expressions::kind($column), [ColumnKind::String, ColumnKind::Null], true)
            ? ColumnKind::Float
            : Coercion::numberKind($user, $column);
    }
}
