<?php

declare(strict_types=1);

namespace Flow\PostgreSql\Schema;

/** Whether an identity column takes a value that an insert gives. */
enum IdentityGeneration: string
{
    case ALWAYS = 'ALWAYS';
    case BY_DEFAULT = 'BY DEFAULT';
}
