<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

enum Trigger
{
    case run;
    case rows;
    case count;
}
