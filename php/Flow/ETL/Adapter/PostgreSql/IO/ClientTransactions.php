<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\IO\Database\SharedTransaction;
use Flow\ETL\IO\Database\TransactionControl;
use Flow\PostgreSql\Client\Client;

/** @internal */
final class ClientTransactions implements TransactionControl
{
    private function __construct(
        private readonly Client $client,
    ) {}

    public static function shared(Client $client): SharedTransaction
    {
        return SharedTransaction::of($client, new self($client));
    }

    public function begin(): void
    {
        $this->client->beginTransaction();
    }

    public function check(): void
    {
        $this->client->checkTransaction();
    }

    public function commit(): void
    {
        $this->client->commit();
    }

    public function rollBack(): void
    {
        $this->client->rollBack();
    }
}
