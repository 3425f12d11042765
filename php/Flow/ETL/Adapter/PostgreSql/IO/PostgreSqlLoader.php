<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Database\DatabaseLoader;
use Flow\ETL\IO\Database\PostgresTable;
use Flow\ETL\IO\Database\SharedTransaction;
use Flow\ETL\IO\Database\SqlText;
use Flow\ETL\IO\Database\TableName;
use Flow\ETL\IO\Loader\StagingLoader;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\PostgreSql\Client\Client;
use Flow\Types\Type\Native\StringType;

/** Appends rows to a table with COPY. They are committed when the run ends, so a failed run adds none. */
final class PostgreSqlLoader implements DatabaseLoader, StagingLoader
{
    private const MOST_PARAMETERS = 65_535;

    private readonly string $table;

    private readonly SharedTransaction $transaction;

    private ?PostgresTable $columns = null;

    private ?bool $refusesCopy = null;

    private int $written = 0;

    /** @internal */
    public function __construct(
        private readonly Client $client,
        private readonly string $name,
    ) {
        $this->table = TableName::quote($name, Client::quoteIdentifier(...));
        $this->transaction = ClientTransactions::shared($client);
    }

    /** @internal */
    public function transaction(): SharedTransaction
    {
        return $this->transaction;
    }

    /** @internal */
    public function begin(Schema $schema, Resources $resources = new Resources()): void
    {
        [$this->columns, $this->refusesCopy, $this->written] = [null, null, 0];
        $this->transaction->join($this);
    }

    public function load(Rows $rows, Backend $backend): void
    {
        if ($rows->schema()->count() === 0) {
            throw new InvalidArgumentException("Rows without columns cannot be written to {$this->table}.");
        }

        $this->transaction->join($this);
        $columns = implode(', ', array_map(Client::quoteIdentifier(...), $rows->schema()->names()));
        $spelled = $this->spelled($rows, $backend);

        if ($this->refusesCopy()) {
            $this->insert($spelled, $columns);
        } else {
            $this->client->copy(
                "COPY {$this->table} ({$columns}) FROM STDIN",
                CopyText::render($spelled),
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

    private function insert(Rows $rows, string $columns): void
    {
        $width = max(1, $rows->schema()->count());
        $texts = array_map(static fn(Column $column): array => SqlText::column(
            $column->type(),
            $column->physicals(),
        ), $rows->columnList());

        foreach (array_chunk(array_keys($texts[0]), max(1, intdiv(self::MOST_PARAMETERS, $width))) as $chunk) {
            $values = array_merge(...array_map(static fn(int $row): array => array_column($texts, $row), $chunk));
            $tuples = array_map(
                static fn(array $slots): string => '($' . implode(', $', $slots) . ')',
                array_chunk(range(1, count($values)), $width),
            );

            // COPY, too, writes to identity columns.
            $this->client->execute(
                "INSERT INTO {$this->table} ({$columns}) OVERRIDING SYSTEM VALUE VALUES " . implode(', ', $tuples),
                array_values($values),
            );
        }
    }
}
