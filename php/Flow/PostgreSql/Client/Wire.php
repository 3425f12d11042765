<?php

declare(strict_types=1);

namespace Flow\PostgreSql\Client;

use Closure;
use Flow\PostgreSql\Exception\ClientException;
use PgSql\Connection;
use PgSql\Result;
use SensitiveParameter;

/**
 * A connection of ext-pgsql whose failures are exceptions. A COPY stays open between calls, so the server works
 * on one piece while PHP prepares the next. Any other statement ends it first.
 *
 * @internal
 */
final class Wire
{
    /** The server reports a bad row only when the COPY ends, so one is not left to run for long. */
    private const COPY_BYTES = 16 << 20;

    /** Results are parsed in these forms, whatever the server's defaults are. */
    private const SETTINGS =
        "SET client_encoding = 'UTF8'; SET DateStyle = 'ISO'; SET IntervalStyle = 'postgres'; "
            . "SET extra_float_digits = 3; SET bytea_output = 'hex'";

    private readonly Connection $connection;

    private ?string $openCopy = null;

    private string $copyNote = '';

    private int $copiedBytes = 0;

    public function __construct(#[SensitiveParameter] string $dsn)
    {
        if (!extension_loaded('pgsql')) {
            throw ClientException::missingExtension();
        }

        // Otherwise, clients with the same DSN would share a connection and its transaction.
        $this->connection = self::attempt(static fn(): Connection|false => pg_connect($dsn, PGSQL_CONNECT_FORCE_NEW));
        $this->run(self::SETTINGS);
    }

    /** @param ?list<mixed> $parameters null allows several statements */
    public function run(string $sql, ?array $parameters = null): Result
    {
        $sql = Parameters::whole($sql);
        $texts = $parameters === null ? null : Parameters::texts($parameters);
        $this->endCopy();

        return self::attempt(fn(): Result|false => $texts === null
            ? pg_query($this->connection, $sql)
            : pg_query_params($this->connection, $sql, $texts));
    }

    /** @param string $note added to the error, if this call starts the COPY that fails */
    public function copy(string $statement, string $text, string $note): void
    {
        if ($this->openCopy !== $statement || $this->copiedBytes >= self::COPY_BYTES) {
            $this->run($statement);
            [$this->openCopy, $this->copyNote, $this->copiedBytes] = [$statement, $note, 0];
        }

        $this->copiedBytes += strlen($text);
        self::attempt(fn(): bool => pg_put_line($this->connection, $text));
    }

    public function endCopy(): void
    {
        if ($this->openCopy !== null) {
            $this->openCopy = null;
            self::attempt(fn(): bool => pg_end_copy($this->connection), "\n{$this->copyNote}");
        }
    }

    public function announcedPid(): int
    {
        return pg_get_pid($this->connection);
    }

    /** One of the PGSQL_TRANSACTION_* constants. */
    public function status(): int
    {
        return pg_transaction_status($this->connection);
    }

    /**
     * @template T
     *
     * @param Closure(): (T|false) $call
     *
     * @return T
     */
    private static function attempt(Closure $call, string $note = ''): mixed
    {
        $reason = 'PostgreSQL gave no reason.';
        set_error_handler(static function (int $_level, string $message) use (&$reason): bool {
            $reason = (string) preg_replace('/^\w+\(\): (?:Query failed: )?/', '', trim($message));

            return true;
        }, E_WARNING | E_NOTICE);

        try {
            $result = $call();
        } finally {
            restore_error_handler();
        }

        return $result === false ? throw new ClientException($reason . $note) : $result;
    }
}
