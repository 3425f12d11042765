<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Loader;

use Doctrine\DBAL\Connection;
use Flow\ETL\Adapter\Doctrine\IO\DbalConnection;
use Flow\ETL\IO\Database\DatabaseLoader;
use Flow\ETL\IO\Database\SharedTransaction;
use Flow\ETL\IO\Database\Write\Delete;
use Flow\ETL\IO\Database\Write\Operation;
use Flow\ETL\IO\Database\Write\TableWriter;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Throwable;

/** Inserts, updates or deletes rows, many in each statement. Outside a transaction, each batch is committed whole. */
final class DbalLoader implements DatabaseLoader
{
    private readonly DbalConnection $connection;

    private readonly SharedTransaction $transaction;

    /**
     * @internal
     *
     * @param InsertOptions|UpdateOptions|null $options null to delete
     */
    public function __construct(
        Connection $connection,
        private readonly string $table,
        private readonly InsertOptions|UpdateOptions|null $options,
    ) {
        $this->connection = new DbalConnection($connection);
        $this->transaction = ConnectionTransactions::shared($connection);
    }

    /** @internal */
    public function transaction(): SharedTransaction
    {
        return $this->transaction;
    }

    public function load(Rows $rows, Backend $backend): void
    {
        $this->transaction->join($this);

        try {
            (new TableWriter($this->connection, $this->table, $this->operation()))->write($rows);
        } catch (Throwable $failure) {
            $this->transaction->fail($this);

            throw $failure;
        }

        $this->transaction->succeed($this);
    }

    private function operation(): Operation
    {
        return $this->options instanceof InsertOptions
            ? $this->options->on($this->connection->engine())
            : $this->options->update ?? new Delete();
    }
}
