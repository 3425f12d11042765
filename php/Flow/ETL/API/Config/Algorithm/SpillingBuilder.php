<?php

declare(strict_types=1);

namespace Flow\ETL\API\Config\Algorithm;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Memory\Unit;

/** The options of an algorithm that moves rows out of memory when they outgrow its budget. */
abstract class SpillingBuilder implements AlgorithmBuilder
{
    private ?int $limit = null;

    private int $buckets = Budget::BUCKETS;

    /** @var positive-int */
    private int $batchSize = Processor::BATCH_SIZE;

    private ?RowsStorage $storage = null;

    /** A budget for this step in place of the run's: a Unit, bytes, or a size such as "64M". */
    final public function memoryLimit(Unit|int|string $memoryLimit): static
    {
        $this->limit = Resources::bytes(
            (string) ($memoryLimit instanceof Unit ? $memoryLimit->inBytes() : $memoryLimit),
            'memoryLimit()',
        );

        return $this;
    }

    /** Into how many parts spilled rows are split at a time; for a sort, how many runs are merged at a time. */
    final public function bucketsCount(int $bucketsCount): static
    {
        $this->buckets = $bucketsCount >= 1
            ? $bucketsCount
            : throw new InvalidArgumentException("bucketsCount() needs 1 or more buckets, but got {$bucketsCount}.");

        return $this;
    }

    /** The most rows that are spilled, and read back, as one batch. */
    final public function batchSize(int $batchSize): static
    {
        $this->batchSize = $batchSize >= 1
            ? $batchSize
            : throw new InvalidArgumentException("batchSize() needs 1 or more rows, but got {$batchSize}.");

        return $this;
    }

    /** Where spilled rows go. The default is a private file in the system's temporary directory. */
    final public function storage(RowsStorage $storage): static
    {
        $this->storage = $storage;

        return $this;
    }

    final public function build(int $runBytes): Budget
    {
        return new Budget($this->limit, $runBytes, $this->buckets, $this->batchSize, $this->storage);
    }
}
