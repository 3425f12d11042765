<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Protocol;

/**
 * The `add` action: one Parquet file of a table.
 *
 * @internal
 */
final readonly class DataFile
{
    /**
     * @param string $uri as the log has it: percent-encoded, and nearly always relative to the table
     * @param array<array-key, ?string> $partitionValues by stored name
     * @param ?array<array-key, ?string> $tags
     */
    public function __construct(
        public string $uri,
        public int $size,
        public array $partitionValues = [],
        public int $modified = 0,
        public ?string $statistics = null,
        public ?array $tags = null,
        public ?DeletionVector $deletions = null,
    ) {}

    public static function parse(Record $add): self
    {
        return new self(
            $add->text('path'),
            $add->number('size'),
            $add->map('partitionValues'),
            $add->number('modificationTime', 0),
            $add->has('stats') ? $add->text('stats') : null,
            $add->has('tags') ? $add->map('tags') : null,
            DeletionVector::of($add),
        );
    }

    /** @return array{add: array<string, mixed>} */
    public function added(bool $changesData): array
    {
        return ['add' => [
            ...$this->common($changesData),
            'modificationTime' => $this->modified,
            ...($this->statistics === null ? [] : ['stats' => $this->statistics]),
        ]];
    }

    /** Equal for the same rows. */
    public function key(): string
    {
        return rawurldecode($this->uri) . "\0" . ($this->deletions?->id() ?? '');
    }

    /** @return array{remove: array<string, mixed>} */
    public function removed(bool $changesData, int $time): array
    {
        return ['remove' => [
            ...$this->common($changesData),
            'deletionTimestamp' => $time,
            'extendedFileMetadata' => true,
        ]];
    }

    /** Those that are not deleted; null if the log does not say. */
    public function rows(): ?int
    {
        $stored = FileStatistics::parse($this->statistics)->rows;

        return $stored === null ? null : $stored - ($this->deletions->cardinality ?? 0);
    }

    /** @return array<string, mixed> */
    private function common(bool $changesData): array
    {
        return [
            'path' => $this->uri,
            'partitionValues' => (object) $this->partitionValues,
            'size' => $this->size,
            'dataChange' => $changesData,
            ...($this->tags === null ? [] : ['tags' => (object) $this->tags]),
            ...($this->deletions === null ? [] : ['deletionVector' => $this->deletions->descriptor()]),
        ];
    }
}
