<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

use Flow\ETL\Values\Rows;

/** A rule for `constrain()`. It is shown each batch once, in order. */
interface Constraint
{
    /** The position in the batch of the first row that breaks the rule, if any. */
    public function firstViolation(Rows $rows): ?int;

    /** What is wrong with that row. */
    public function violation(Rows $rows, int $index): string;

    public function toString(): string;
}
