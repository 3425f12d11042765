<?php

declare(strict_types=1);

namespace Flow\ETL\Storage;

use Flow\ETL\Storage\Encoding\BatchCodec;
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

    /** @var array<array-key, BatchCodec> */
    private array $codecs = [];

    /** @var array<array-key, list<int>> the offset and the length of each batch, in turn */
    private array $frames = [];

    public function __construct(
        private readonly string $directory,
    ) {}

    public function append(string $id, Rows $rows): void
    {
        $frame = ($this->codecs[$id] ??= $this->codec($rows->schema()))->encode($rows);
        $this->file ??= new TemporaryFile($this->directory);
        $this->frames[$id][] = $this->file->size();
        $this->frames[$id][] = strlen($frame);
        $this->file->append($frame);
    }

    public function has(string $id): bool
    {
        return array_key_exists($id, $this->codecs);
    }

    public function read(string $id, Backend $backend): Generator
    {
        for ($index = 0; isset($this->frames[$id][$index]); $index += 2) {
            yield $this->codecs[$id]->decode(
                (string) $this->file?->read($this->frames[$id][$index], $this->frames[$id][$index + 1]),
                $backend,
            );
        }
    }

    public function delete(string $id): void
    {
        unset($this->codecs[$id], $this->frames[$id]);

        if ($this->codecs === []) {
            $this->file = null;
        }
    }

    /** The ids of one step mostly have one schema. */
    private function codec(Schema $schema): BatchCodec
    {
        $last = end($this->codecs);

        return $last !== false && $last->schema === $schema ? $last : new BatchCodec($schema);
    }
}
