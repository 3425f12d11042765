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
    /** @return array<string, mixed> its entry in the plan */
    public function description(): array;

    /** What it throws fails the run, after the rows that come before this point. */
    public function answer(Request $request): Answer;
}
