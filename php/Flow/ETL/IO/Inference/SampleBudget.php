<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Inference;

use Flow\ETL\Values\Cardinality;

/**
 * How much of a source's first files inference has read, against what it may read.
 *
 * @internal
 */
final class SampleBudget
{
    public int $bytes = 0;
    public int $filesWithRows = 0;
    public int $rows = 0;

    public function __construct(
        private readonly SchemaInference $inference,
    ) {}

    /** The rows of the whole source, given how many bytes it has. */
    public function estimateRows(?int $bytes): Cardinality
    {
        return $bytes === null || $this->bytes === 0
            ? Cardinality::unknown()
            : Cardinality::approximately((int) round(($this->rows / $this->bytes) * $bytes));
    }

    /** The arguments are what does not count. */
    public function hasRoom(int $rowsBefore = 0, int $bytesBefore = 0): bool
    {
        return (
            ($this->rows - $rowsBefore) < $this->inference->sampleSize
            || ($this->bytes - $bytesBefore) < $this->inference->sampleBytes
        );
    }

    public function wantsAnotherFile(): bool
    {
        return (
            $this->filesWithRows < $this->inference->filesToSniff
            && ($this->inference->unionByName || $this->hasRoom())
        );
    }
}
