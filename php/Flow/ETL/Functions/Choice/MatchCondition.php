<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Choice;

use Flow\ETL\Functions\ScalarFunction;

/** One case of `match_cases()`. */
final class MatchCondition
{
    /** @internal */
    public function __construct(
        /** @internal */
        public readonly ScalarFunction $condition,
        /** @internal */
        public readonly ScalarFunction $then,
    ) {}
}
