<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Between;

enum Boundary
{
    case INCLUSIVE;
    case LEFT_INCLUSIVE;
    case RIGHT_INCLUSIVE;
    case EXCLUSIVE;
}
