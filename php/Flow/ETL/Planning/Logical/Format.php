<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

enum Format
{
    /** From the result down to the source. */
    case tree;

    /** From the source down to the result, as the rows go. */
    case flow;

    case boxes;

    /** A line for each node. */
    case declarations;
}
