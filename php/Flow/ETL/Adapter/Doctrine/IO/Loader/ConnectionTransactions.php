<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Loader;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\Exception;
use Flow\ETL\Adapter\Doctrine\IO\Engine;
use Flow\ETL\IO\Database\SharedTransaction;
use Flow\ETL\IO\Database\TransactionControl;
use PDOException;
use Throwable;

/** @internal */
final class ConnectionTransactions implements TransactionControl
{
    /** DBAL's nesting level outside this transaction. */
    private int $outside = 0;

    private function __construct(
        private readonly Connection $connection,
    ) {}

    public static function shared(Connection $connection): SharedTransaction
    {
        return SharedTransaction::of($connection, new self($connection));
    }

    public function begin(): void
    {
        $this->outside = $this->connection->getTransactionNestingLevel();
        $this->connection->beginTransaction();
    }

    public function check(): void
    {
        // After a failed statement, PostgreSQL answers COMMIT by rolling back, with no error.
        if (Engine::of($this->connection) === Engine::PostgreSql) {
            $this->connection->executeQuery('SELECT 1');
        }
    }

    public function commit(): void
    {
        try {
            $this->connection->commit();
        } catch (Throwable $failure) {
            $this->rollBack();

            throw $failure;
        }
    }

    public function rollBack(): void
    {
        try {
            if ($this->connection->getTransactionNestingLevel() > $this->outside) {
                $this->connection->rollBack();
            }
        } catch (Exception|\Doctrine\DBAL\Driver\Exception|PDOException) {
            // The database has ended the transaction itself, and the error that made it do so is the one to report.
            return;
        }
    }
}
