<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\Adapter\PostgreSql\IO\Loader\LoaderOptions\DeleteOptions;
use Flow\ETL\Adapter\PostgreSql\IO\Loader\LoaderOptions\InsertOptions;
use Flow\ETL\Adapter\PostgreSql\IO\Loader\LoaderOptions\UpdateOptions;
use Flow\ETL\Adapter\PostgreSql\IO\Loader\Operation;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Database\DatabaseLoader;
use Flow\ETL\IO\Database\PostgresTable;
use Flow\ETL\IO\Database\SharedTransaction;
use Flow\ETL\IO\Database\TableName;
use Flow\ETL\IO\Database\Write\Delete;
use Flow\ETL\IO\Database\Write\Insert;
use Flow\ETL\IO\Database\Write\TableWriter;
use Flow\ETL\IO\Database\Write\Update;
use Flow\ETL\IO\Loader\StagingLoader;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\PostgreSql\Client\Client;
use Flow\Types\Type\Native\StringType;

/** Appends rows to a table with COPY, or updates or deletes them. It commits when the run ends, so a failed run changes none. */
final class PostgreSqlLoader implements DatabaseLoader, StagingLoader
{
    private readonly string $table;

    private readonly SharedTransaction $transaction;

    private ?PostgresTable $columns = null;

    private ?TableWriter $writer = null;

    private ?bool $refusesCopy = null;

    private int $written = 0;

    private ?Operation $operation = null;

    private ?InsertOptions $insert = null;

    private ?UpdateOptions $update = null;

    private ?DeleteOptions $delete = null;

    /** @internal */
    public function __construct(
        private readonly Client $client,
        private readonly string $name,
    ) {
        $this->table = TableName::quote($name, Client::quoteIdentifier(...));
        $this->transaction = ClientTransactions::shared($client);
    }

    /** The default is to insert. */
    public function withOperation(Operation $operation): self
    {
        $this->operation = $operation;

        return $this;
    }

    public function withInsertOptions(InsertOptions $options): self
    {
        $this->insert = $options;

        return $this;
    }

    public function withUpdateOptions(UpdateOptions $options): self
    {
        $this->update = $options;

        return $this;
    }

    public function withDeleteOptions(DeleteOptions $options): self
    {
        $this->delete = $options;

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
        // Incomplete options fail before any row is read.
        $this->options();
        [$this->columns, $this->writer, $this->refusesCopy, $this->written] = [null, null, null, 0];
        $this->transaction->join($this);
    }

    public function load(Rows $rows, Backend $backend): void
    {
        if ($rows->schema()->count() === 0) {
            throw new InvalidArgumentException("Rows without columns cannot be written to {$this->table}.");
        }

        $this->transaction->join($this);
        $options = $this->options();

        if (!$options instanceof InsertOptions || $options->hasConflictHandling() || $this->refusesCopy()) {
            $this->writer ??= new TableWriter(
                new ClientConnection($this->client),
                $this->name,
                self::statement($options),
            );
            $this->writer->write($rows);
        } else {
            $columns = implode(', ', array_map(Client::quoteIdentifier(...), $rows->schema()->names()));
            $this->client->copy(
                "COPY {$this->table} ({$columns}) FROM STDIN",
                CopyText::render($this->spelled($rows, $backend)),
                "Line 1 of that COPY is row {$this->written} of the write to {$this->table}.",
            );
        }

        $this->written += $rows->count();
    }

    public function closure(Progress $progress): void
    {
        $this->transaction->succeed($this);
    }

    public function discard(): void
    {
        $this->transaction->fail($this);
    }

    private static function statement(InsertOptions|UpdateOptions|DeleteOptions $options): Insert|Update|Delete
    {
        if (!$options instanceof InsertOptions) {
            /** @var non-empty-list<string> $keys */
            $keys = array_values(array_unique($options->primaryKeys));

            return $options instanceof UpdateOptions ? new Update($keys, []) : new Delete($keys);
        }

        return new Insert(
            $options->skipConflicts,
            $options->hasConflictHandling(),
            $options->conflictConstraint,
            $options->conflictColumns,
            $options->updateColumns,
            keepsKeys: true,
            overridesIdentity: true,
        );
    }

    /** With text in the columns whose spelling depends on the table. */
    private function spelled(Rows $rows, Backend $backend): Rows
    {
        $this->columns ??= new PostgresTable($this->name, '$1', $this->client->fetchAll(...));

        foreach ($rows->schema()->names() as $index => $name) {
            $texts = $this->columns->texts($name, $rows->column($name));

            if ($texts !== null) {
                $columns = $rows->columnList();
                $columns[$index] = $backend->column(new StringType(), $texts);
                $schema = $rows->schema()->replace($name, new Definition($name, new StringType(), true));
                $rows = Rows::of($schema, array_values($columns), $rows->count());
            }
        }

        return $rows;
    }

    /** COPY takes no rows under row-level security, nor for a view. */
    private function refusesCopy(): bool
    {
        return $this->refusesCopy ??= $this->client->fetchAll('SELECT 1 FROM pg_catalog.pg_class WHERE oid = pg_catalog.to_regclass($1) '
        . "AND (relkind = 'v' OR pg_catalog.row_security_active(oid))", [$this->table]) !== [];
    }

    private function options(): InsertOptions|UpdateOptions|DeleteOptions
    {
        if ($this->operation === null && ($this->update !== null || $this->delete !== null)) {
            throw new InvalidArgumentException(
                "The write to {$this->table} has update or delete options, but would insert. Add withOperation().",
            );
        }

        return match ($this->operation) {
            Operation::UPDATE => $this->update ?? throw new InvalidArgumentException(
                "An update of {$this->table} needs its keys. Add withUpdateOptions(pgsql_update_options(['id'])).",
            ),
            Operation::DELETE => $this->delete ?? throw new InvalidArgumentException(
                "A delete from {$this->table} needs its keys. Add withDeleteOptions(pgsql_delete_options(['id'])).",
            ),
            default => $this->insert ?? new InsertOptions(),
        };
    }
}
