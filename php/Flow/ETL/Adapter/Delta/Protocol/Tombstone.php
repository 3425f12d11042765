<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Protocol;

/**
 * The `remove` action: a file that earlier versions had.
 *
 * @internal
 */
final readonly class Tombstone
{
    /** @param int $time in milliseconds */
    private function __construct(
        public DataFile $file,
        public int $time,
    ) {}

    /** @param int $committed stands in for a time that the writer left out */
    public static function parse(Record $remove, int $committed): self
    {
        return new self(
            new DataFile($remove->text('path'), 0, deletions: DeletionVector::of($remove)),
            $remove->number('deletionTimestamp', $committed),
        );
    }

    /** @return array{remove: array<string, mixed>} for a checkpoint */
    public function action(): array
    {
        return ['remove' => [
            'path' => $this->file->uri,
            'deletionTimestamp' => $this->time,
            'dataChange' => false,
            'extendedFileMetadata' => false,
            'deletionVector' => $this->file->deletions?->descriptor(),
        ]];
    }
}
