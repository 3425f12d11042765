<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Loader;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\Exception;
use Flow\ETL\Adapter\Doctrine\IO\DbalConnection;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Database\SharedTransaction;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\TransactionControl;
use PDOException;
use Throwable;

/** @internal */
final class ConnectionTransactions implements TransactionControl
{
    private const SAVEPOINT = 'flow_write';

    /** Whether the application has a transaction open around this one. */
    private bool $isNested = false;

    private function __construct(
        private readonly Connection $connection,
    ) {}

    public static function shared(Connection $connection): SharedTransaction
    {
        return SharedTransaction::of($connection, new self($connection));
    }

    public function begin(): void
    {
        // With auto-commit off, connecting begins a transaction.
        $this->connection->getNativeConnection();
        $this->isNested = $this->connection->isTransactionActive();

        // By default DBAL 3 only counts nested transactions, and an inner rollback dooms the outer one.
        $this->isNested ? $this->connection->createSavepoint(self::SAVEPOINT) : $this->connection->beginTransaction();
    }

    public function check(): void
    {
        // After a failed statement, PostgreSQL answers COMMIT by rolling back, with no error.
        if ((new DbalConnection($this->connection))->engine() === Engine::PostgreSql) {
            $this->connection->executeQuery('SELECT 1');
        }
    }

    public function commit(): void
    {
        try {
            if ($this->isNested) {
                $this->connection->releaseSavepoint(self::SAVEPOINT);
            } elseif ($this->connection->commit() === false) {
                // That is all that DBAL 3 says on mysqli.
                throw DatabaseException::notCommitted();
            }
        } catch (Throwable $failure) {
            $this->rollBack();

            throw $failure;
        }
    }

    public function rollBack(): void
    {
        if (!$this->connection->isTransactionActive()) {
            return;
        }

        try {
            if ($this->isNested) {
                $this->connection->rollbackSavepoint(self::SAVEPOINT);
                $this->connection->releaseSavepoint(self::SAVEPOINT);
            } else {
                $this->connection->rollBack();
            }
        } catch (Exception|\Doctrine\DBAL\Driver\Exception|PDOException) {
            // The database has ended the transaction itself, and the error that made it do so is the one to report.
            // What the application wrote before is gone too, so its commit must not succeed.
            if ($this->connection->isTransactionActive()) {
                $this->connection->setRollbackOnly();
            }
        }
    }
}
