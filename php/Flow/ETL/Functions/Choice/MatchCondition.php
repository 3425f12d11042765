<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Choice;

use Flow\ETL\Functions\ScalarFunction;

/** One case of `match_cases()`. */
final class MatchCondition
{
    public function __construct(
        public readonly ScalarFunction $condition,
        public readonly ScalarFunction $then,
    ) {}
}
