<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Extractor;

/** The direction of an OrderBy. Flow has a second such enum in Pagination, and either will do. */
enum Order
{
    case ASC;
    case DESC;
}
