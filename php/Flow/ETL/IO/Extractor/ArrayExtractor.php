<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Closure;
use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\Inference\SchemaInferenceBuilder;
use Flow\ETL\IO\Inference\ValueSchema;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Storage\TemporaryRowsStorage;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\BatchSize;
use Flow\ETL\Values\Rows\RowArrays;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\AbsentColumns;
use Flow\Types\Type;
use Generator;

/**
 * Reads rows that are PHP arrays or objects. A declared schema casts them, and never rounds; otherwise their values give the types.
 *
 * Inference has to read an iterator to its end, so the rows go to temporary storage, which makes it repeatable.
 */
final class ArrayExtractor implements PlacedSource, RejectingSource, SampledSource
{
    use HasRejects;

    private ArrayRecords $records;
    private BatchSize $batchSize;
    private ?Schema $declared = null;
    private ?Schema $inferred = null;
    private ?SchemaInference $inference = null;
    private ?ValueSchema $sample = null;
    private int $sampledRows = 0;
    private bool $hasPlaces = false;
    private ?ColumnTypes $types = null;

    /** @param iterable<mixed>|Closure(): mixed $dataset */
    public function __construct(iterable|Closure $dataset, ?RowsStorage $spill = null)
    {
        $this->records = new ArrayRecords($dataset, $spill ?? new TemporaryRowsStorage());
        $this->batchSize = new BatchSize(1000);
    }

    /** @internal */
    public function batchSize(): BatchSize
    {
        return $this->batchSize;
    }

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        $rejects = $this->rejectWriter($backend);
        $batches = $rejects === null
            ? $this->converted($backend, $criteria->limit ?? PHP_INT_MAX)
            : ArrayRejects::convert($this->batches(PHP_INT_MAX), $this->ownSchema(), $rejects, $backend);
        $batches = $this->hasPlaces ? Places::numbered($batches, $this->schema(), $backend) : $batches;

        foreach (Batches::ofSize($batches, $this->batchSize, $backend) as $rows) {
            $rejects?->flush();
            $signal = yield $rows;

            if ($signal === Signal::STOP) {
                return;
            }
        }

        $rejects?->flush();
    }

    public function isRepeatable(): bool
    {
        return $this->declared === null || $this->records->isClosure() || $this->records->count() !== null;
    }

    public function schema(): Schema
    {
        return $this->hasPlaces ? $this->ownSchema()->add(...Places::columns()) : $this->ownSchema();
    }

    public function statistics(): Statistics
    {
        $count = $this->records->count();

        return new Statistics(rows: match (true) {
            $count === null => Cardinality::unknown(),
            $this->hasRejects() => Cardinality::atMost($count),
            default => Cardinality::exact($count),
        });
    }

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

    /** @internal Only the rows of a closure can change. Otherwise all plans share what is inferred. */
    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        if ($this->records->isClosure()) {
            $copy = clone $this;
            [$copy->records, $copy->inferred] = [$this->records->forOneRun(), null];

            return $copy;
        }

        return $this->hasRejects() ? clone $this : $this;
    }

    /** @internal */
    public function withPlaces(): static
    {
        $copy = clone $this;
        $copy->hasPlaces = true;

        return $copy;
    }

    /** @internal */
    public function widened(): ?static
    {
        $settings = $this->inference ?? new SchemaInference();

        if (
            $this->declared !== null
            || $this->hasRejects()
            || !$this->records->isArray()
            || (int) $this->records->count() <= $settings->sampleSize
        ) {
            return null;
        }

        $copy = clone $this;
        $copy->inference = $settings->widened();
        $copy->inferred = null;

        return $copy;
    }

    public function inferSchema(SchemaInferenceBuilder $builder): self
    {
        $this->inference = $builder->build();
        $this->inferred = null;

        return $this;
    }

    public function withBatchSize(int $batchSize): self
    {
        if ($batchSize < 1) {
            throw new InvalidArgumentException("A batch needs at least 1 row, but got {$batchSize}.");
        }

        $this->batchSize = new BatchSize($batchSize, isExact: true);

        return $this;
    }

    /** @return Generator<int, list<array<array-key, mixed>>> */
    private function batches(int $limit): Generator
    {
        foreach ($this->records->batches($this->batchSize, $limit) as $first => $batch) {
            if (
                $first === 0
                && $this->declared !== null
                && array_diff_key($this->declared->definitions(), $batch[0]) !== []
            ) {
                AbsentColumns::inSource(
                    $this->declared,
                    array_keys(array_replace([], ...$batch)),
                    'the input of from_array()',
                );
            }

            yield $first => $batch;
        }
    }

    private function ownSchema(): Schema
    {
        $schema = $this->declared ?? ($this->inferred ??= $this->infer());

        return $this->types?->apply($schema) ?? $schema;
    }

    /** @return Generator<int, Rows> by the number of their first rows */
    private function converted(Backend $backend, int $limit): Generator
    {
        $schema = $this->ownSchema();

        foreach ($this->batches($limit) as $first => $batch) {
            $unsampled = $this->declared === null && ($first + count($batch)) > $this->sampledRows;
            [$good, $failure] = (
                $unsampled ? $this->sample?->firstMisfit($schema, $batch, $first, $this->types->types ?? []) : null
            ) ?? [
                count($batch),
                null,
            ];

            try {
                $rows = RowArrays::toRows(array_slice($batch, 0, $good), $schema, $backend, $first);
            } catch (ColumnMismatchException $mismatch) {
                $failure = $mismatch;
                $rows = RowArrays::toRows(
                    array_slice($batch, 0, (int) $mismatch->rowIndex - $first),
                    $schema,
                    $backend,
                    $first,
                );
            }

            yield $first => $rows;

            if ($failure !== null) {
                throw $failure;
            }
        }
    }

    private function infer(): Schema
    {
        $this->records->spill($this->batchSize);

        if ($this->records->count() === 0) {
            throw InferredSchemaException::emptySource('the input of from_array()');
        }

        $settings = $this->inference ?? new SchemaInference();
        $values = new ValueSchema($settings);
        $this->sample = $values;
        $this->sampledRows = $this->records->isArray() && !$this->hasRejects() ? $settings->sampleSize : PHP_INT_MAX;

        foreach ($this->records->batches($this->batchSize, $this->sampledRows) as $batch) {
            $values->observe($batch);
        }

        return $values->schema();
    }
}
