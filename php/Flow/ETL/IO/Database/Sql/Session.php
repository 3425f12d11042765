<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

use Closure;

/**
 * The connection is the application's, so a setting is changed only while a statement of ours runs.
 *
 * @internal
 */
final class Session
{
    /**
     * @template T
     *
     * @param Closure(): T $work
     *
     * @return T
     */
    public static function around(Connection $connection, Closure $work, bool $writes = false): mixed
    {
        return match ($connection->engine()) {
            Engine::MySql => MySqlSession::around($connection, $work, $writes),
            Engine::PostgreSql => PostgresSession::around($connection, $work, writes: $writes),
            default => $work(),
        };
    }
}
