<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Flow\ETL\Foundation\Progress;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Loader\StagingLoader;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/**
 * Holds a transaction open for a whole run. It stands after the writes that it covers, so it is closed after them.
 *
 * @internal
 */
final class RunTransaction implements DatabaseLoader, StagingLoader
{
    /** @param string $name of the adapter, for `explain()` */
    public function __construct(
        private readonly SharedTransaction $transaction,
        public readonly string $name,
    ) {}

    public function transaction(): SharedTransaction
    {
        return $this->transaction;
    }

    public function begin(Schema $schema, Resources $resources = new Resources()): void
    {
        $this->transaction->join($this);
    }

    public function load(Rows $rows, Backend $backend): void {}

    public function closure(Progress $progress): void
    {
        $this->transaction->succeed($this);
    }

    public function discard(): void
    {
        $this->transaction->fail($this);
    }
}
