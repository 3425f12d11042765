<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Flow\ETL\Functions\ScalarFunction;

/**
 * A conjunct of a filter, in terms of the source's own columns.
 *
 * @internal
 */
final class PushedCondition
{
    public function __construct(
        public readonly ScalarFunction $function,
        public readonly ConditionPlacement $placement,
    ) {}
}
