<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Physical;

/**
 * Where a node runs.
 *
 * @internal
 */
final class Placement
{
    public function __construct(
        public readonly bool $native,
        public readonly ?string $reason = null,
    ) {}
}
