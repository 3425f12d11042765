<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer\AddRowIndex;

enum StartFrom: int
{
    case ZERO = 0;
    case ONE = 1;
}
