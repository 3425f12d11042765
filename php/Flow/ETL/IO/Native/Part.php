<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

/**
 * The PHP side of a native run's source or of one of its steps.
 *
 * @internal
 */
interface Part
{
    /** Its entry in the plan, from Plan::source() or Plan::step(). */
    public function description(): string;

    /** What it throws fails the run, after the rows that come before this point. */
    public function answer(Request $request): Answer;
}
