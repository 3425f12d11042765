<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Join;

/**
 * One way to find the right rows for a left one.
 *
 * @internal
 */
final class Lookup
{
    /** @param list<Bound> $bounds two at most */
    public function __construct(
        public readonly JoinKeys $keys,
        public readonly array $bounds,
    ) {}
}
