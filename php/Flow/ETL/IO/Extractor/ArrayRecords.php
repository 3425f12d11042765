<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Closure;
use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Column\PhpColumn;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\BatchSize;
use Flow\ETL\Values\Rows\Records;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Value\Preview;
use Flow\Types\Value\Serialized;
use Generator;
use Throwable;

/**
 * The rows given to `from_array()`, in batches of plain arrays.
 *
 * @internal
 */
final class ArrayRecords
{
    /** The most that become columns at once. */
    private const CELLS = 1 << 18;

    private bool $started = false;
    private ?int $spilledRows = null;

    /** @param iterable<mixed>|Closure(): mixed $source */
    public function __construct(
        private readonly iterable|Closure $source,
        private readonly RowsStorage $storage,
    ) {}

    /** The rows of a closure may differ from run to run, so each run has records of its own. */
    public function forOneRun(): self
    {
        return new self($this->source, $this->storage);
    }

    public function __destruct()
    {
        if ($this->isClosure() && $this->spilledRows !== null) {
            $this->storage->remove($this->spillId());
        }
    }

    public function isClosure(): bool
    {
        return $this->source instanceof Closure;
    }

    public function isArray(): bool
    {
        return is_array($this->source);
    }

    /** Null while the source is an iterator that has not been spilled. */
    public function count(): ?int
    {
        return is_array($this->source) ? count($this->source) : $this->spilledRows;
    }

    /** Reads an iterator to its end and stores it, so that it can be read again. */
    public function spill(BatchSize $batchSize): void
    {
        if ($this->count() !== null) {
            return;
        }

        // The types are not known yet, so each row is stored whole.
        $type = new BinaryType();
        $schema = new Schema(new Definition('record', $type));
        $count = 0;
        $this->storage->remove($this->spillId());
        $before = memory_get_usage();

        foreach ($this->batches($batchSize) as $first => $batch) {
            Headroom::require(memory_get_usage() - $before, copies: 3);
            $records = new PhpColumn($type, array_map(
                self::serialize(...),
                $batch,
                range($first, $first + count($batch) - 1),
            ));
            $this->storage->append($this->spillId(), Rows::of($schema, [$records], count($batch)));
            $count += count($batch);
            unset($records);
            $before = memory_get_usage();
        }

        $this->spilledRows = $count;
    }

    /**
     * When the source fails, the rows before the failure still come first.
     *
     * @return Generator<int, list<array<array-key, mixed>>> keyed by the number of each batch's first row
     */
    public function batches(BatchSize $size, int $limit = PHP_INT_MAX): Generator
    {
        $first = 0;
        $batch = [];
        $failure = null;
        [$rows, $cells, $full] = self::room($size, $limit);

        try {
            /** @var mixed $record */
            foreach ($limit > 0 ? $this->records() : [] as $record) {
                if (!\is_array($record)) {
                    $record = Records::of($record) ?? throw new InvalidArgumentException(sprintf(
                        'from_array() needs an array for each row, or an object with public properties and no magic ones, but row %d is %s.',
                        $first + count($batch),
                        Preview::of($record),
                    ));
                }

                $batch[] = $record;

                // Rows that an iterator makes are held by this batch alone, so the memory tells how large they are.
                if (
                    --$rows > 0
                    && (($cells -= \count($record)) > 0 && \memory_get_usage() <= $full || $size->isExact)
                ) {
                    continue;
                }

                if (($first + count($batch)) === $limit) {
                    break;
                }

                yield $first => $batch;

                $first += count($batch);
                $batch = [];
                [$rows, $cells, $full] = self::room($size, $limit - $first);
            }
        } catch (Throwable $thrown) {
            $failure = $thrown;
        }

        if ($batch !== []) {
            yield $first => $batch;
        }

        if ($failure !== null) {
            throw $failure;
        }
    }

    /** @return array{int, int, int} the rows and cells that a new batch takes, and the memory in use when it is full */
    private static function room(BatchSize $size, int $rowsLeft): array
    {
        return [min($size->rows, $rowsLeft), self::CELLS, memory_get_usage() + BatchSize::BYTES];
    }

    /** @return iterable<mixed> */
    private function records(): iterable
    {
        if ($this->spilledRows !== null) {
            return $this->readSpill();
        }

        if (!is_iterable($this->source)) {
            /** @var mixed $rows */
            $rows = ($this->source)();

            return is_iterable($rows)
                ? $rows
                : throw new InvalidArgumentException(
                    'from_array() needs a closure that yields rows or returns them, but it returned '
                    . get_debug_type($rows)
                    . '.',
                );
        }

        if ($this->started && $this->source instanceof Generator) {
            throw new InvalidLogicException(
                'The generator given to from_array() has been read already. To repeat a run, pass an array or a closure that yields, or declare no schema.',
            );
        }

        $this->started = true;

        return $this->source;
    }

    private function spillId(): string
    {
        return 'from_array-' . spl_object_id($this);
    }

    /** @return Generator<int, mixed> */
    private function readSpill(): Generator
    {
        foreach ($this->storage->get($this->spillId()) as $rows) {
            /** @var string $record */
            foreach ($rows->columnAt(0)->physicals() as $record) {
                yield unserialize($record);
            }
        }
    }

    /** @param array<array-key, mixed> $record */
    private static function serialize(array $record, int $row): string
    {
        try {
            return Serialized::of($record);
        } catch (\Exception $cause) {
            throw new InferredSchemaException(
                "Row {$row} holds a value that no column can: {$cause->getMessage()}.",
                0,
                $cause,
            );
        }
    }
}
