<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

/**
 * Has a native run measure its steps.
 *
 * @internal
 */
interface RunObserver
{
    /** Gets the part's answer, and times it. */
    public function answer(Part $part, Request $request): Answer;

    /** @param list<array{int, int, int, int}> $meters as `Pipeline::meters()` gives them */
    public function finish(array $meters): void;
}
