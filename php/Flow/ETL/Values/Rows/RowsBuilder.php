<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Rows;

use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Column\AdaptiveBackend;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\ColumnBuilder;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/** Collects rows into one batch. An append that throws adds nothing. */
final class RowsBuilder
{
    /** @var list<ColumnBuilder> */
    private readonly array $columns;

    /** Counts the rows of a schema with no columns. */
    private int $appended = 0;

    public function __construct(
        private readonly Schema $schema,
        Backend $backend = new AdaptiveBackend(),
    ) {
        $this->columns = array_map($backend->builder(...), $schema->all());
    }

    /**
     * Casts as `array_to_rows()` does, and ignores keys that the schema lacks.
     *
     * @param array<array-key, array<array-key, mixed>> $rows
     * @throws ColumnMismatchException
     */
    public function appendRows(array $rows): self
    {
        return $this->append(RowArrays::toRows(array_values($rows), $this->schema, new PhpBackend(), $this->count()));
    }

    /**
     * As `appendRows()`, but refuses keys that the schema lacks.
     *
     * @param array<array-key, mixed> $data a list of rows, or one row
     * @throws ColumnMismatchException|SchemaMismatchException
     */
    public function appendRecords(array $data): self
    {
        $rows = array_filter($data, is_array(...));
        $rows = count($rows) === count($data) && array_is_list($data) ? $rows : [$data];

        foreach ($rows as $row) {
            // The cells of a plain list match by position.
            $surplus = array_is_list($row) && !$this->schema->has('0')
                ? array_slice($row, $this->schema->count(), preserve_keys: true)
                : array_diff_key($row, $this->schema->definitions());

            if ($surplus !== []) {
                throw SchemaMismatchException::extraColumn((string) array_key_first($surplus));
            }
        }

        return $this->appendRows($rows);
    }

    /** Copies one row, whose columns must fit as in `Rows::matchTo()`. */
    public function appendFrom(Rows $rows, int $i): self
    {
        return $this->append($rows->gather([$i])->matchTo($this->schema, new PhpBackend()));
    }

    /**
     * Copies some rows, whose columns must fit as in `Rows::project()`.
     *
     * @param list<int> $indices in any order, with repeats
     */
    public function appendTake(Rows $rows, array $indices): self
    {
        return $this->append($rows->gather($indices)->project($this->schema, new PhpBackend()));
    }

    /** To fill the batch column by column. All must be as long at `finish()`. */
    public function column(string $name): ColumnBuilder
    {
        return $this->columns[$this->schema->indexOf($name)];
    }

    public function count(): int
    {
        return $this->columns === [] ? $this->appended : $this->columns[0]->count();
    }

    /** The rows so far. More can be appended afterwards. */
    public function finish(): Rows
    {
        return Rows::fromColumns(
            $this->schema,
            array_combine(
                $this->schema->names(),
                array_map(static fn(ColumnBuilder $column): Column => $column->finish(), $this->columns),
            ),
            $this->count(),
        );
    }

    private function append(Rows $rows): self
    {
        foreach ($this->columns as $index => $column) {
            $column->appendPhysicals($rows->columnAt($index));
        }

        $this->appended += $rows->count();

        return $this;
    }
}
