<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO\Loader;

/** What `to_pgsql_table()` does with each row. */
enum Operation
{
    case INSERT;
    case UPDATE;
    case DELETE;
}
