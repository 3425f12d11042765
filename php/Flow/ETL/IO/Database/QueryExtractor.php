<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\IO\Extractor\ChangingSource;
use Flow\ETL\IO\Extractor\ColumnTypes;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\BatchSize;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\ListType;
use Generator;

/**
 * What all database sources share.
 *
 * @internal
 */
abstract class QueryExtractor implements ChangingSource
{
    private const BATCH_ROWS = 1000;

    /** Whether the driver gives bytes in PostgreSQL's `\x` form. */
    protected bool $givesHex = false;

    /** @var ?positive-int */
    private ?int $pageSize = null;

    private ?Schema $declared = null;

    private ?Schema $described = null;

    private ?ColumnTypes $types = null;

    private ?int $maximum = null;

    /** @var array<array-key, string> */
    private array $delimiters = [];

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        $copy = clone $this;
        $copy->described = null;

        return $copy;
    }

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        $schema = $this->schema();
        $wanted = min($this->maximum ?? PHP_INT_MAX, $criteria->limit ?? PHP_INT_MAX);

        if ($wanted < 1) {
            return;
        }

        $lists = array_filter(
            $schema->all(),
            static fn(Definition $column): bool => $column->type() instanceof ListType,
        );
        $this->delimiters = $lists === [] ? [] : $this->delimiters();

        $size = new BatchSize(min($this->pageSize ?? self::BATCH_ROWS, $wanted), isExact: $this->pageSize !== null);
        $batches = $this->converted($this->pages(new PageSize($size), $wanted), $schema, $wanted, $backend);

        foreach ($size->isExact ? $batches : Batches::ofSize($batches, $size, $backend) as $rows) {
            $signal = yield $rows;

            if ($signal === Signal::STOP) {
                return;
            }
        }
    }

    public function isRepeatable(): bool
    {
        return true;
    }

    public function schema(): Schema
    {
        $schema = $this->declared ?? ($this->described ??= $this->describe());

        return $this->types?->apply($schema) ?? $schema;
    }

    public function statistics(): Statistics
    {
        return new Statistics();
    }

    /** Replaces the types that the database gives, and drops the columns that it does not name. */
    public function withSchema(Schema $schema): static
    {
        $this->declared = $schema;

        return $this;
    }

    /**
     * Declares the types of some columns, and leaves the others as they are found.
     *
     * @param array<array-key, Type<mixed>|string> $types by column
     */
    public function withTypes(array $types): static
    {
        $this->types = ColumnTypes::of($types, $this->types);

        return $this;
    }

    /** How many rows are fetched at once, and make a batch. By default 1,000, or fewer if they are large. */
    public function withPageSize(int $pageSize): static
    {
        if ($pageSize < 1) {
            throw new InvalidArgumentException("The page size must be at least 1, but is {$pageSize}.");
        }

        $this->pageSize = $pageSize;

        return $this;
    }

    /** @param ?int $maximum rows to read, or null for all */
    public function withMaximum(?int $maximum): static
    {
        if ($maximum !== null && $maximum < 0) {
            throw new InvalidArgumentException("The maximum cannot be negative, but is {$maximum}.");
        }

        $this->maximum = $maximum;

        return $this;
    }

    /** The columns as the database types them, all nullable. */
    abstract protected function describe(): Schema;

    /**
     * @param int $wanted how many rows will be used at most
     *
     * @return iterable<non-empty-list<array<array-key, mixed>>> records by column name
     */
    abstract protected function pages(PageSize $size, int $wanted): iterable;

    /** @return array<array-key, string> what separates the items in each of PostgreSQL's array columns */
    abstract protected function delimiters(): array;

    /**
     * @param iterable<non-empty-list<array<array-key, mixed>>> $pages
     *
     * @return Generator<int, Rows>
     */
    private function converted(iterable $pages, Schema $schema, int $wanted, Backend $backend): Generator
    {
        $seen = 0;

        foreach ($pages as $page) {
            [$rows, $failure] = $this->convert($schema, array_slice($page, 0, $wanted - $seen), $seen, $backend);
            $seen += $rows->count();

            yield $rows;

            if ($failure !== null) {
                throw $failure;
            }

            if ($seen === $wanted) {
                return;
            }
        }
    }

    /**
     * @param list<array<array-key, mixed>> $records
     *
     * @return array{Rows, null|DatabaseException|ColumnMismatchException} the rows before the first bad one, and its error
     */
    private function convert(Schema $schema, array $records, int $seen, Backend $backend): array
    {
        $columns = [];
        $failure = null;

        foreach ($schema->all() as $definition) {
            $physicals = [];

            try {
                $this->read($definition, $records, $seen, $physicals);
            } catch (DatabaseException|ColumnMismatchException $thrown) {
                $failure = $thrown;
                $records = array_slice($records, 0, count($physicals));
            }

            $columns[] = $backend->column($definition->type(), $physicals);
        }

        foreach ($failure === null ? [] : $columns as $index => $column) {
            $columns[$index] = $column->slice(0, count($records));
        }

        return [Rows::of($schema, array_values($columns), count($records)), $failure];
    }

    /**
     * @param list<array<array-key, mixed>> $records
     * @param list<mixed> $physicals gets the values up to a bad one
     */
    private function read(Definition $definition, array $records, int $seen, array &$physicals): void
    {
        [$name, $type] = [$definition->name(), $definition->type()];
        $reader =
            $this->declared === null && $type instanceof DecimalType
                ? Cells::unrounded($type)
                : Cells::reader($type, $this->givesHex, $this->delimiters[$name] ?? ',');

        if ($records !== [] && !array_key_exists($name, $records[0])) {
            throw SchemaDefinitionNotFoundException::named($name, array_map(strval(...), array_keys($records[0])));
        }

        try {
            /** @var mixed $cell */
            foreach (array_column($records, $name) as $cell) {
                $physicals[] = match (true) {
                    $cell !== null => $reader($cell),
                    $definition->isNullable() => null,
                    default => throw ColumnMismatchException::unexpectedNull($name, $seen + count($physicals)),
                };
            }
        } catch (CastingException $cause) {
            throw DatabaseException::unreadable($name, $seen + count($physicals), $cause);
        }
    }
}
