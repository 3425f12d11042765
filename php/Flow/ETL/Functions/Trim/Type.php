<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Trim;

enum Type
{
    case LEFT;
    case RIGHT;
    case BOTH;
}
