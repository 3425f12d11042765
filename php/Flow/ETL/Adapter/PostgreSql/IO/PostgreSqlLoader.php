<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Database\DatabaseLoader;
use Flow\ETL\IO\Database\PostgresArray;
use Flow\ETL\IO\Database\SharedTransaction;
use Flow\ETL\IO\Database\TableName;
use Flow\ETL\IO\Loader\StagingLoader;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\PostgreSql\Client\Client;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Native\StringType;

/** Appends rows to a table with COPY. They are committed when the run ends, so a failed run adds none. */
final class PostgreSqlLoader implements DatabaseLoader, StagingLoader
{
    private readonly string $table;

    private readonly SharedTransaction $transaction;

    /** @var ?array<array-key, int> the table's array columns as keys, once a list column has asked for them */
    private ?array $arrays = null;

    private int $written = 0;

    /** @internal */
    public function __construct(
        private readonly Client $client,
        string $table,
    ) {
        $this->table = TableName::quote($table, Client::quoteIdentifier(...));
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
        [$this->arrays, $this->written] = [null, 0];
        $this->transaction->join($this);
    }

    public function load(Rows $rows, Backend $backend): void
    {
        if ($rows->schema()->count() === 0) {
            throw new InvalidArgumentException("Rows without columns cannot be written to {$this->table}.");
        }

        $this->transaction->join($this);
        $columns = implode(', ', array_map(Client::quoteIdentifier(...), $rows->schema()->names()));
        $this->client->copy(
            "COPY {$this->table} ({$columns}) FROM STDIN",
            CopyText::render($this->withArrayLiterals($rows, $backend)),
            "Line 1 of that COPY is row {$this->written} of the write to {$this->table}.",
        );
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

    /** A list is written as JSON, unless the table's column is an array. */
    private function withArrayLiterals(Rows $rows, Backend $backend): Rows
    {
        foreach ($rows->schema()->all() as $index => $definition) {
            [$name, $type] = [$definition->name(), $definition->type()];

            if ($type instanceof ListType && array_key_exists($name, $this->arrays())) {
                $columns = $rows->columnList();
                $columns[$index] = $backend->column(
                    new StringType(),
                    PostgresArray::column($type, $columns[$index]->physicals()),
                );
                $schema = $rows->schema()->replace($name, new Definition($name, new StringType(), true));
                $rows = Rows::of($schema, array_values($columns), $rows->count());
            }
        }

        return $rows;
    }

    /** @return array<array-key, int> */
    private function arrays(): array
    {
        return $this->arrays ??= array_flip(array_map(
            static fn(array $record): string => (string) $record['attname'],
            $this->client->fetchAll(sprintf(PostgresArray::COLUMNS, '$1'), [$this->table]),
        ));
    }
}
