<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine;

enum Order: string
{
    case ASC = 'ASC';
    case DESC = 'DESC';
}
