<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer;

/**
 * A rule that is given the whole plan, once, after the rules before it have reached every input.
 *
 * @internal
 */
interface WholePlanRule extends Rule
{
    /** With fewer rows in its sources, a plan gains too little to pay for the planning. */
    public const FEWEST_ROWS = 20_000;
}
