<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Loader;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Write\Insert;

/** What an insert does with a row whose key is in the table already. By default, it fails. */
final class InsertOptions
{
    /**
     * @internal
     *
     * @param ?Engine $engine the database that these options are for
     * @param list<string> $conflictColumns
     * @param list<string> $updateColumns none for all
     */
    public function __construct(
        private readonly ?Engine $engine = null,
        private readonly bool $skipsConflicts = false,
        private readonly bool $upserts = false,
        private readonly ?string $constraint = null,
        private readonly array $conflictColumns = [],
        private readonly array $updateColumns = [],
    ) {
        if ($updateColumns !== [] && (!$upserts || $skipsConflicts)) {
            throw new InvalidArgumentException(
                'update_columns needs an upsert: give conflict_columns, constraint or upsert, and no skip_conflicts.',
            );
        }

        if ($constraint !== null && $conflictColumns !== []) {
            throw new InvalidArgumentException('Give either constraint or conflict_columns, not both.');
        }
    }

    /** @internal */
    public function on(Engine $engine): Insert
    {
        if ($this->engine !== null && ($this->engine === Engine::MySql) !== ($engine === Engine::MySql)) {
            throw new InvalidArgumentException(
                "Insert options for {$this->engine->name} do not suit the connection's database. Use the options that are named after it.",
            );
        }

        return new Insert(
            $this->skipsConflicts,
            $this->upserts,
            $this->constraint,
            $this->conflictColumns,
            $this->updateColumns,
        );
    }
}
