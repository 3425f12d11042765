<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

/**
 * The databases whose SQL the adapters tell apart.
 *
 * @internal
 */
enum Engine
{
    case PostgreSql;
    case Sqlite;
    case MySql;
    case Other;
}
