<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PDO\IO;

use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Database\DatabaseLoader;
use Flow\ETL\IO\Database\SharedTransaction;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\ETL\IO\Database\Write\Delete;
use Flow\ETL\IO\Database\Write\Insert;
use Flow\ETL\IO\Database\Write\Operation;
use Flow\ETL\IO\Database\Write\TableWriter;
use Flow\ETL\IO\Database\Write\Update;
use Flow\ETL\IO\Loader\StagingLoader;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use PDO;
use PDOException;
use Throwable;

/** Inserts, updates or deletes rows, many in each statement. It commits when the run ends, so a failed run changes none. */
final class PdoLoader implements DatabaseLoader, StagingLoader
{
    private readonly PdoConnection $connection;

    private readonly SharedTransaction $transaction;

    /** @var null|'upsert'|'skipConflicts'|'update'|'delete' the method that was called, if rows are not just inserted */
    private ?string $mode = null;

    /** @var list<string> */
    private array $keys = [];

    /** @var list<string> */
    private array $updated = [];

    /** @var ?list<string> of the table to create */
    private ?array $primaryKey = null;

    private ?TableWriter $writer = null;

    /** @internal */
    public function __construct(
        PDO $pdo,
        private readonly string $table,
    ) {
        $this->connection = new PdoConnection($pdo);
        $this->transaction = PdoTransactions::shared($this->connection);
    }

    /**
     * Inserts the rows whose keys are new, and updates the others. The table needs a unique index on the keys.
     *
     * @param list<string> $keys
     * @param list<string> $columns to update; none for all but the keys
     */
    public function upsert(array $keys, array $columns = []): self
    {
        return $this->by('upsert', $keys, $columns);
    }

    /**
     * Inserts only the rows whose keys are new. The table needs a unique index on the keys.
     *
     * @param list<string> $keys
     */
    public function skipConflicts(array $keys): self
    {
        return $this->by('skipConflicts', $keys);
    }

    /**
     * Updates the table's rows that have these keys, and inserts none.
     *
     * @param list<string> $keys
     * @param list<string> $columns to update; none for all but the keys
     */
    public function update(array $keys, array $columns = []): self
    {
        return $this->by('update', $keys, $columns);
    }

    /**
     * Deletes the table's rows that have these keys.
     *
     * @param list<string> $keys
     */
    public function delete(array $keys): self
    {
        return $this->by('delete', $keys);
    }

    /**
     * Creates the table from the frame's schema, unless it is there.
     *
     * @param list<string> $primaryKey by default the keys of `upsert()` or `skipConflicts()`
     */
    public function createTable(array $primaryKey = []): self
    {
        $this->primaryKey = $primaryKey;

        return $this;
    }

    /** @internal */
    public function transaction(): SharedTransaction
    {
        return $this->transaction;
    }

    /** @internal */
    public function begin(Schema $schema, Resources $resources = new Resources()): void
    {
        $operation = $this->operation($schema);
        $isMySql = $this->connection->engine() === Engine::MySql;

        if ($this->primaryKey !== null && !$operation instanceof Insert) {
            throw new InvalidArgumentException(
                "A new table has no rows to {$this->mode}. Leave out createTable(), or use upsert().",
            );
        }

        // MySQL commits when it creates a table, as the next loader may, so there the first batch joins.
        if (!$isMySql) {
            $this->transaction->join($this);
        }

        try {
            $table = new TableSetup($this->connection, $this->table, $schema);

            if ($this->primaryKey !== null) {
                $table->createIfMissing($this->primaryKey === [] ? $this->keys : $this->primaryKey, $this->keys);
            }

            if ($isMySql && $operation instanceof Insert && $this->keys !== []) {
                $table->requireUniqueInMySql($this->keys);
            }
        } catch (Throwable $failure) {
            $this->discard();

            throw $failure;
        }
    }

    public function load(Rows $rows, Backend $backend): void
    {
        $this->writer ??= new TableWriter($this->connection, $this->table, $this->operation($rows->schema()));
        $writer = $this->writer;
        $this->transaction->join($this);

        try {
            $writer->write($rows);
        } catch (PDOException $failure) {
            throw $this->connection->engine() === Engine::MySql
            && $this->connection->errorCode($failure) === Insert::OTHER_KEY
            && $this->keys !== []
                ? new DatabaseException(
                    sprintf(
                        'A row for "%s" repeats a unique value of a row that has another (%s). Remove that duplicate, or name its column as the key.',
                        $this->table,
                        implode(', ', $this->keys),
                    ),
                    0,
                    $failure,
                )
                : $failure;
        }
    }

    public function closure(Progress $progress): void
    {
        $this->writer = null;
        $this->transaction->succeed($this);
    }

    public function discard(): void
    {
        // An aborted transaction would not let PostgreSQL free the statements.
        $this->transaction->fail($this);
        $this->writer = null;
    }

    /**
     * @param 'upsert'|'skipConflicts'|'update'|'delete' $mode
     * @param list<string> $keys
     * @param list<string> $updated
     */
    private function by(string $mode, array $keys, array $updated = []): self
    {
        if ($keys === []) {
            throw new InvalidArgumentException(
                "{$mode}() needs the columns that identify a row, as in {$mode}(['id']).",
            );
        }

        if ($this->mode !== null && $this->mode !== $mode) {
            throw new InvalidArgumentException(
                "One to_pdo() cannot both {$this->mode}() and {$mode}(). Give each a write() of its own.",
            );
        }

        [$this->mode, $this->keys, $this->updated] = [
            $mode,
            array_values(array_unique($keys)),
            array_values(array_unique($updated)),
        ];

        return $this;
    }

    private function operation(Schema $schema): Operation
    {
        array_map($schema->indexOf(...), [...$this->keys, ...$this->updated, ...($this->primaryKey ?? [])]);

        if ($this->keys === []) {
            return new Insert();
        }

        return match ($this->mode) {
            'update' => new Update($this->keys, $this->updated),
            'delete' => new Delete($this->keys),
            default => new Insert(
                skipsConflicts: $this->mode === 'skipConflicts',
                upserts: true,
                conflictColumns: $this->keys,
                updateColumns: $this->updated,
                keepsKeys: true,
            ),
        };
    }
}
