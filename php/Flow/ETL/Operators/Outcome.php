<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

use Flow\ETL\Values\Rows;
use Throwable;

/**
 * The rows that a batch gave before its first bad row, and what was wrong with that one.
 *
 * @internal
 */
final class Outcome
{
    /** @param bool $isLast whether the step wants no further batch */
    public function __construct(
        public readonly Rows $rows,
        public readonly ?Throwable $failure = null,
        public readonly bool $isLast = false,
    ) {}
}
