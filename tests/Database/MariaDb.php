<?php

declare(strict_types=1);

namespace Flow\Tests\Database;

/** Its sessions are latin1, not strict and in a zone with summer time, which shows that no result depends on those. */
final class MariaDb
{
    private const KILL = 9;

    private static ?string $socket = null;

    public static function dbalParameters(string $driver): array
    {
        self::$socket ??= self::start();

        return [
            'driver' => $driver,
            'host' => 'localhost',
            'unix_socket' => self::$socket,
            'user' => 'root',
            'dbname' => 'flow',
        ];
    }

    /** Without accounts it needs no system tables, which take seconds to make. A directory is a database. */
    private static function start(): string
    {
        $process = new ServerProcess('mariadb', null, self::KILL);
        mkdir("{$process->directory}/data/flow", recursive: true);
        $process->serve(
            'ready for connections',
            'env',
            'TZ=CET-1CEST,M3.5.0,M10.5.0/3',
            ServerProcess::find('mariadbd'),
            '--no-defaults',
            "--datadir={$process->directory}/data",
            "--tmpdir={$process->directory}",
            "--socket={$process->directory}/socket",
            '--user=root',
            '--skip-networking',
            '--skip-grant-tables',
            '--character-set-server=latin1',
            // The tests that all databases share write names in double quotes.
            '--sql-mode=ANSI_QUOTES',
            '--max-allowed-packet=1M',
            '--innodb-buffer-pool-size=16M',
            '--innodb-log-file-size=8M',
            '--innodb-flush-log-at-trx-commit=0',
            '--innodb-file-per-table=0',
            '--innodb-use-native-aio=0',
            '--innodb-stats-persistent=0',
            '--debug-no-sync',
        );

        return "{$process->directory}/socket";
    }
}
