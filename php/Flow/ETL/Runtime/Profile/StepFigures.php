<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Profile;

use Flow\ETL\IO\Native\Declines;
use Flow\ETL\Planning\Physical\Placement;

/**
 * What was measured of one step.
 *
 * @internal
 */
final class StepFigures
{
    /** Null if it never started. */
    public ?bool $isNative = null;

    /** Null if it has no count of its own, and passes on the rows that it gets. */
    public ?int $rows = null;

    /** Null without a cluster. */
    public ?Placement $placement = null;

    public int $phpNanoseconds = 0;

    /** Of all threads together. */
    public int $nativeNanoseconds = 0;

    public int $mostBytes = 0;

    public int $spilledRows = 0;

    public readonly Declines $declines;

    public function __construct()
    {
        $this->declines = new Declines();
    }
}
