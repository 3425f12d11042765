<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Session;

use Closure;
use Doctrine\DBAL\Connection;
use Flow\ETL\Adapter\Doctrine\IO\Engine;

/**
 * The connection is the application's, so a setting is changed only while a statement of ours runs.
 * That is done with `executeQuery()`, since `executeStatement()` would move a replica's connection to the primary.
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
        return match (Engine::of($connection)) {
            Engine::MySql => MySqlSession::around($connection, $work, $writes),
            Engine::PostgreSql => PostgresSession::around($connection, $work),
            default => $work(),
        };
    }
}
