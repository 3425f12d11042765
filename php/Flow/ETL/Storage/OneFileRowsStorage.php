<?php

declare(strict_types=1);

namespace Flow\ETL\Storage;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Keeps every id in one temporary file, so that any number of them takes one descriptor. The file goes with the last id.
 *
 * @internal
 */
final class OneFileRowsStorage implements RowsStorage
{
    private ?TemporaryFile $file = null;

    /** @var array<array-key, Schema> */
    private array $schemas = [];

    /** @var array<array-key, list<int>> the offset and the length of each batch, in turn */
    private array $frames = [];

    public function __construct(
        private readonly string $directory,
    ) {}

    public function append(string $id, Rows $rows): void
    {
        $this->file ??= new TemporaryFile($this->directory);
        $this->schemas[$id] ??= $rows->schema();
        $frame = SerializedRows::encode($rows);
        $this->frames[$id][] = $this->file->size();
        $this->frames[$id][] = strlen($frame);
        $this->file->append($frame);
    }

    public function has(string $id): bool
    {
        return array_key_exists($id, $this->schemas);
    }

    public function read(string $id, Backend $backend): Generator
    {
        for ($index = 0; isset($this->frames[$id][$index]); $index += 2) {
            yield SerializedRows::decode(
                (string) $this->file?->read($this->frames[$id][$index], $this->frames[$id][$index + 1]),
                $this->schemas[$id],
                $backend,
            );
        }
    }

    public function delete(string $id): void
    {
        unset($this->schemas[$id], $this->frames[$id]);

        if ($this->schemas === []) {
            $this->file = null;
        }
    }
}
