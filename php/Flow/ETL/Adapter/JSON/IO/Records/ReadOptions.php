<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Records;

/** @internal */
final readonly class ReadOptions
{
    /** @param positive-int $maxDepth */
    public function __construct(
        public ?Pointer $pointer = null,
        public int $maxRecordBytes = 64 << 20,
        public int $maxColumns = 32_768,
        public int $maxDepth = 512,
    ) {}

    /** Whether the records of a document are the elements of one array, or else one object. */
    public function hasOneArray(): bool
    {
        return $this->pointer === null || !$this->pointer->namesColumn && !$this->pointer->hasDash();
    }

    public function with(mixed ...$changes): self
    {
        /** @var array{pointer?: Pointer, maxRecordBytes?: int, maxColumns?: int, maxDepth?: positive-int} $changes */
        return new self(
            $changes['pointer'] ?? $this->pointer,
            $changes['maxRecordBytes'] ?? $this->maxRecordBytes,
            $changes['maxColumns'] ?? $this->maxColumns,
            $changes['maxDepth'] ?? $this->maxDepth,
        );
    }
}
