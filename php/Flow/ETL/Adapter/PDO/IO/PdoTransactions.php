<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PDO\IO;

use Flow\ETL\IO\Database\SharedTransaction;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\TransactionControl;
use PDOException;

/** @internal */
final class PdoTransactions implements TransactionControl
{
    private const SAVEPOINT = 'SAVEPOINT flow_write';

    /** Whether the application has a transaction open around this one. */
    private bool $isNested = false;

    private function __construct(
        private readonly PdoConnection $connection,
    ) {}

    public static function shared(PdoConnection $connection): SharedTransaction
    {
        return SharedTransaction::of($connection->native(), new self($connection));
    }

    public function begin(): void
    {
        $this->isNested = !$this->beginOwn();

        if ($this->isNested) {
            $this->connection->execute(self::SAVEPOINT);
        }
    }

    public function check(): void
    {
        // After a failed statement, PostgreSQL answers COMMIT by rolling back, with no error.
        if ($this->connection->engine() === Engine::PostgreSql) {
            $this->connection->execute('SELECT 1');
        }
    }

    public function commit(): void
    {
        try {
            $this->isNested
                ? $this->connection->execute('RELEASE ' . self::SAVEPOINT)
                : $this->connection->strictly($this->connection->native()->commit(...));
        } catch (PDOException $failure) {
            $this->rollBack();

            throw $failure;
        }
    }

    public function rollBack(): void
    {
        $pdo = $this->connection->native();

        try {
            if ($this->isNested) {
                $this->connection->execute('ROLLBACK TO ' . self::SAVEPOINT);
                $this->connection->execute('RELEASE ' . self::SAVEPOINT);
            } else {
                $this->connection->strictly($pdo->rollBack(...));
            }
        } catch (PDOException) {
            // The database has ended the transaction itself, and the error that made it do so is the one to report.
            // Before PHP 8.4, PDO does not notice that in SQLite, and would never begin another.
            if (!$this->isNested && $this->connection->engine() === Engine::Sqlite && $pdo->inTransaction()) {
                $this->connection->execute(self::SAVEPOINT);
                $this->connection->strictly($pdo->rollBack(...));
            }
        }
    }

    private function beginOwn(): bool
    {
        $pdo = $this->connection->native();
        $engine = $this->connection->engine();

        // With auto-commit off, every statement is part of a transaction that the application ends.
        if (
            $pdo->inTransaction()
            || $engine === Engine::MySql && (int) $this->connection->value('SELECT @@autocommit') === 0
        ) {
            return false;
        }

        try {
            return $this->connection->strictly($pdo->beginTransaction(...));
        } catch (PDOException $failure) {
            // Before PHP 8.4, PDO does not know of one that SQL began in SQLite, as BEGIN IMMEDIATE does.
            return $engine === Engine::Sqlite && str_contains($failure->getMessage(), 'within a transaction')
                ? false
                : throw $failure;
        }
    }
}
