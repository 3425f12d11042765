<?php

declare(strict_types=1);

namespace Flow\ETL\Values;

enum NullsOrder
{
    case FIRST;
    case LAST;
}
