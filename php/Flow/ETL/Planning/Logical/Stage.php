<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

enum Stage
{
    case unoptimized;
    case optimized;
    case physical;

    /** The physical plan, with where each step runs (natively or in PHP) and why. */
    case execution;
}
