<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Join;

/**
 * An output column of a join, and its name on the side that it comes from. The shared key of a full join has both.
 *
 * @internal
 */
final class JoinColumn
{
    public function __construct(
        public readonly string $name,
        public readonly ?string $left,
        public readonly ?string $right,
    ) {}
}
