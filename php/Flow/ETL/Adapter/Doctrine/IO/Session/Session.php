<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Session;

use Closure;
use Doctrine\DBAL\Connection;
use Doctrine\DBAL\Exception;
use Flow\ETL\Adapter\Doctrine\IO\Engine;
use Throwable;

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

    /**
     * Like `finally`, except that the work's failure is not hidden by one that it causes in the clean-up.
     *
     * @template T
     *
     * @param Closure(): T $work
     * @param Closure(bool): mixed $finish learns whether the work succeeded
     *
     * @return T
     */
    public static function finishing(Closure $work, Closure $finish): mixed
    {
        try {
            $result = $work();
        } catch (Throwable $failure) {
            try {
                $finish(false);
            } catch (Exception) {
                throw $failure;
            }

            throw $failure;
        }

        $finish(true);

        return $result;
    }
}
