<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Plan;

use Flow\ETL\Planning\Physical\PhysicalPlan;

/**
 * A view of rows that are made on this machine. Its columns are c0, c1 and so on, and the last numbers the rows.
 *
 * @internal
 */
final class Upload
{
    /** @param bool $isSmall whether that is known beforehand */
    public function __construct(
        public readonly string $view,
        public readonly PhysicalPlan $plan,
        public readonly bool $isBuildSide,
        public readonly bool $isSmall,
    ) {}
}
