<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

/**
 * The transaction commands of one connection. They nest inside a transaction that the application has open.
 *
 * @internal
 */
interface TransactionControl
{
    public function begin(): void;

    /** Waits for what has been sent, and throws if the transaction has failed. */
    public function check(): void;

    /** Leaves the transaction also if it throws. */
    public function commit(): void;

    public function rollBack(): void;
}
