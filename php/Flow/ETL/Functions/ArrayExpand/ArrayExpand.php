<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\ArrayExpand;

enum ArrayExpand
{
    case VALUES;
    case KEYS;

    /** Each row gets a map of one entry. */
    case BOTH;
}
