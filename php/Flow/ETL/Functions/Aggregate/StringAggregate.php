<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Aggregate;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Kernels\Accumulator\Accumulator;
use Flow\ETL\Kernels\Accumulator\JoinedText;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\SortOrder;
use Flow\Types\Type;
use Flow\Types\Type\Native\StringType;

/**
 * Joins the texts of a group, skipping nulls.
 *
 * @internal
 */
final class StringAggregate extends ColumnAggregate
{
    /** @param ?SortOrder $sort by bytes; null keeps the input order */
    public function __construct(
        Reference $reference,
        public readonly string $separator = ', ',
        public readonly ?SortOrder $sort = null,
    ) {
        parent::__construct($reference);
    }

    public function accumulator(Schema $input): Accumulator
    {
        return new JoinedText($this->separator, $this->sort);
    }

    protected function suffix(): string
    {
        return '_str_agg';
    }

    protected function resultType(ScalarFunction $column): Type
    {
        if ($this->sort !== null) {
            TypeErrors::requireMeantOrder('string_agg()', $column, $column->returns());
        }

        return in_array(Expressions::kind($column), [ColumnKind::String, ColumnKind::Null], true)
            ? new StringType()
            : throw TypeErrors::operand('string_agg()', 'text', $column);
    }
}
