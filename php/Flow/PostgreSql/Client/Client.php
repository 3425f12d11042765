<?php

declare(strict_types=1);

namespace Flow\PostgreSql\Client;

use Closure;
use Flow\PostgreSql\Exception\ClientException;
use Generator;
use PgSql\Result;
use SensitiveParameter;

/** A connection to PostgreSQL. Parameters are written `$1`, `$2` and so on, and fetched values are text. */
final class Client
{
    private readonly Wire $wire;

    /** @var list<?string> the savepoint of each open transaction, or null for an outermost one */
    private array $levels = [];

    private int $cursors = 0;

    /** The cursor for which alone a transaction is open. */
    private ?string $streaming = null;

    /**
     * @internal
     *
     * @param string|ConnectionParameters $dsn a `postgresql://` URI, or libpq's `key=value` pairs
     */
    public function __construct(#[SensitiveParameter] string|ConnectionParameters $dsn)
    {
        $dsn = is_string($dsn) ? $dsn : $dsn->toString();
        $this->wire = new Wire((string) preg_replace('~^pgsql://~', 'postgresql://', $dsn));
    }

    public static function quoteIdentifier(string $name): string
    {
        return '"' . str_replace('"', '""', $name) . '"';
    }

    /**
     * @param list<mixed> $parameters with none, the SQL may hold several statements
     *
     * @return int the number of rows that it changed
     */
    public function execute(string $sql, array $parameters = []): int
    {
        return pg_affected_rows($this->free()->run($sql, $parameters === [] ? null : $parameters));
    }

    /**
     * @param list<mixed> $parameters
     *
     * @return list<array<array-key, ?string>>
     */
    public function fetchAll(string $sql, array $parameters = []): array
    {
        return self::records($this->free()->run($sql, $parameters));
    }

    /** Inside another transaction, this sets a savepoint. */
    public function beginTransaction(): void
    {
        $this->free()->endCopy();
        $savepoint = $this->wire->status() === PGSQL_TRANSACTION_IDLE ? null : 'flow_level_' . count($this->levels);
        $this->wire->run($savepoint === null ? 'BEGIN' : "SAVEPOINT {$savepoint}");
        $this->levels[] = $savepoint;
    }

    /** Rolls back and throws if a statement has failed, where PostgreSQL would roll back and report success. */
    public function commit(): void
    {
        try {
            $this->checkTransaction();
        } catch (ClientException $failure) {
            $this->rollBack();

            throw $failure;
        }

        $savepoint = $this->leaveLevel();
        $this->wire->run($savepoint === null ? 'COMMIT' : "RELEASE {$savepoint}");
    }

    public function rollBack(): void
    {
        $savepoint = $this->leaveLevel();

        try {
            $this->wire->endCopy();
        } catch (ClientException) {
            // Those rows are about to be undone, whatever was wrong with them.
            $this->undo($savepoint);

            return;
        }

        $this->undo($savepoint);
    }

    /** @internal */
    public function isInTransaction(): bool
    {
        return $this->free()->status() !== PGSQL_TRANSACTION_IDLE;
    }

    /** @internal */
    public function checkTransaction(): void
    {
        $this->wire->endCopy();

        if ($this->wire->status() === PGSQL_TRANSACTION_INERROR) {
            throw ClientException::failedTransaction();
        }
    }

    /**
     * A pooler such as PgBouncer announces a process id of its own making.
     *
     * @internal
     */
    public function isPooled(): bool
    {
        return (int) $this->fetchAll('SELECT pg_backend_pid() AS pid')[0]['pid'] !== $this->wire->announcedPid();
    }

    /**
     * Call it inside a transaction. The error of a bad row comes from a later call.
     *
     * @internal
     */
    public function copy(string $statement, string $text, string $note): void
    {
        $this->wire->copy($statement, $text, $note);
    }

    /**
     * Only inside a transaction does the server compute rows as they are fetched, so an idle client begins one.
     * Any other use of the client commits it, and the server then stores the remaining rows for the cursor.
     *
     * @internal
     *
     * @param list<mixed> $parameters
     * @param Closure(Closure(string): list<array<array-key, mixed>>): Generator<int, non-empty-list<array<array-key, mixed>>> $pages
     *     gets a function that fetches a count of records
     *
     * @return Generator<int, non-empty-list<array<array-key, mixed>>>
     */
    public function cursor(string $query, array $parameters, Closure $pages): Generator
    {
        $name = 'flow_cursor_' . ++$this->cursors;
        $this->free()->endCopy();

        if ($this->wire->status() === PGSQL_TRANSACTION_IDLE) {
            $this->wire->run('BEGIN');
            $this->streaming = $name;
        }

        try {
            $this->wire->run("DECLARE {$name} NO SCROLL CURSOR WITH HOLD FOR {$query}", $parameters);

            yield from $pages(fn(string $count): array => self::records($this->wire->run(
                "FETCH {$count} FROM {$name}",
            )));
        } finally {
            $this->close($name);
        }
    }

    /** The wire, with no transaction that the caller does not know of. */
    private function free(): Wire
    {
        if ($this->streaming !== null) {
            $this->streaming = null;
            $this->wire->run('COMMIT');
        }

        return $this->wire;
    }

    private function close(string $cursor): void
    {
        $this->wire->endCopy();
        $isUsable = in_array($this->wire->status(), [PGSQL_TRANSACTION_IDLE, PGSQL_TRANSACTION_INTRANS], true);

        // A rollback may have taken the cursor along.
        if (
            $isUsable
            && pg_num_rows($this->wire->run('SELECT FROM pg_catalog.pg_cursors WHERE name = $1', [$cursor])) > 0
        ) {
            $this->wire->run("CLOSE {$cursor}");
        }

        if ($this->streaming === $cursor && $this->wire->status() !== PGSQL_TRANSACTION_UNKNOWN) {
            $this->free();
        }
    }

    private function leaveLevel(): ?string
    {
        return $this->levels === [] ? throw ClientException::noTransaction() : array_pop($this->levels);
    }

    private function undo(?string $savepoint): void
    {
        // A lost connection has rolled back already, and a second error would hide the first.
        if ($this->wire->status() !== PGSQL_TRANSACTION_UNKNOWN) {
            $this->wire->run($savepoint === null ? 'ROLLBACK' : "ROLLBACK TO {$savepoint}; RELEASE {$savepoint}");
        }
    }

    /** @return list<array<array-key, ?string>> */
    private static function records(Result $result): array
    {
        /** @var list<array<array-key, ?string>> $records */
        $records = pg_fetch_all($result);

        return $records !== [] && count($records[0]) !== pg_num_fields($result)
            ? throw ClientException::repeatedColumn()
            : $records;
    }
}
