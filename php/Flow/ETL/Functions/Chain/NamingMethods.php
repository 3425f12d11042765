<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Named;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\SortExpression;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\ETL\Values\SortOrder;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait NamingMethods
{
    /** Names the result of a `select()`, a group key or an aggregate. */
    public function as(string $alias): BuiltinFunction
    {
        return new Named($this, $alias);
    }

    /** In ascending order, for `sortBy()` and `orderBy()`. */
    public function asc(NullsOrder $nulls = NullsOrder::FIRST): SortColumn|SortExpression
    {
        return new SortExpression($this, SortOrder::ASC, $nulls);
    }

    /** In descending order, for `sortBy()` and `orderBy()`. */
    public function desc(NullsOrder $nulls = NullsOrder::LAST): SortColumn|SortExpression
    {
        return new SortExpression($this, SortOrder::DESC, $nulls);
    }
}
