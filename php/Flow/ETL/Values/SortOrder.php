<?php

declare(strict_types=1);

namespace Flow\ETL\Values;

enum SortOrder
{
    case ASC;
    case DESC;
}
