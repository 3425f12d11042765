<?php

declare(strict_types=1);

namespace Flow\Floe\IO;

use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\IO\Layout\Commit\StagedFile;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Loader\FileWriter;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\Values\Arrow\Nodes;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\Pieces;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Metadata;
use Flow\Floe\Options;

/**
 * Gathers rows into frames, for each partition. Where a frame ends depends on the rows alone, never
 * on the batches that brought them, so every backend and thread count writes the same bytes.
 *
 * @internal
 */
final class FloeWriter implements FileWriter
{
    /** Values are copied so many times on their way into a file, and therefore go a piece at a time. */
    private const COPIES = 4;
    private const PIECE_BYTES = 1 << 20;

    private const FRAME_ROWS = 4096;
    private const FRAME_WEIGHT = 4 << 20;

    /** How much the rows of all partitions may weigh before they are written, in frames however short. */
    private const TOTAL_WEIGHT = 16 << 20;

    private const VALUE_WEIGHT = 32;
    private const ARRAY_WEIGHT = 256;

    /** @var array<array-key, FileDraft> the latest file of each partition */
    private array $drafts = [];

    private int $files = 0;
    private int $rows = 0;

    /** Of the pending rows of all partitions. */
    private int $weight = 0;

    public function __construct(
        private readonly Fit $fit,
        private readonly WriteLayout $layout,
        private readonly StagedWrite $staging,
        private readonly Options $options,
        private readonly Metadata $metadata,
    ) {}

    public function abort(): void
    {
        $this->drafts = [];
    }

    public function finish(): void
    {
        if ($this->layout->partitionIndexes === []) {
            $this->onlyFile();
        }

        foreach ($this->drafts as $draft) {
            $draft->finish($this->metadata);
        }
    }

    /** The file of a write without partitions, made even if no row comes. */
    public function onlyFile(): FileDraft
    {
        return $this->drafts[''] ?? $this->startFile('', []);
    }

    public function write(Rows $rows): void
    {
        foreach (Pieces::of($rows, bytes: self::PIECE_BYTES) as $bytes => $piece) {
            Headroom::require($bytes, self::COPIES);
            $this->writePiece($piece);
        }
    }

    private function writePiece(Rows $rows): void
    {
        $columns = $this->fit->columns($rows, $this->rows);
        $this->rows += $rows->count();
        $partitions = array_map(static fn(int $index): array => $rows->columnAt(
            $index,
        )->physicals(), $this->layout->partitionIndexes);
        $keys = WriteLayout::partitionKeys($partitions, $rows->count());
        $weights = $this->weights($columns, $rows->count());

        foreach ($keys as $row => $key) {
            $draft = $this->drafts[$key] ?? null;

            if ($draft === null || $draft->rows === $this->layout->maxRowsPerFile) {
                $draft = $this->startFile($key, array_values(array_column($partitions, $row)));
            }

            $draft->pending[] = \array_values(\array_column($columns, $row));
            $draft->rows++;
            $draft->weight += $weights[$row];
            $this->weight += $weights[$row];

            if (\count($draft->pending) === self::FRAME_ROWS || $draft->weight >= self::FRAME_WEIGHT) {
                $this->weight -= $draft->weight;
                $draft->endFrame();
            } elseif ($this->weight >= self::TOTAL_WEIGHT) {
                $this->flushAll();
            }
        }
    }

    private function flushAll(): void
    {
        foreach ($this->drafts as $draft) {
            $draft->endFrame();
            $draft->flush();
        }

        $this->weight = 0;
    }

    /** @param list<mixed> $partition */
    private function startFile(string $key, array $partition): FileDraft
    {
        $previous = $this->drafts[$key] ?? null;
        $this->weight -= $previous->weight ?? 0;
        $previous?->finish($this->metadata);
        $file = new StagedFile($this->staging->textPath($this->files++), $partition, ($previous->file->part ?? -1) + 1);

        return $this->drafts[$key] = new FileDraft($file, $this->fit->schema, $this->options, $this->staging);
    }

    /**
     * @param list<list<mixed>> $columns
     * @return array<int, int>
     */
    private function weights(array $columns, int $count): array
    {
        $weights = array_fill(0, max($count, 0), self::ARRAY_WEIGHT + (self::VALUE_WEIGHT * count($columns)));

        foreach ($this->fit->schema->all() as $index => $column) {
            $kind = ColumnKind::of($column->type());

            /** @var mixed $value */
            foreach ($kind->isNested() || Nodes::isText($kind) ? $columns[$index] : [] as $row => $value) {
                $weights[$row] += \is_string($value) ? \strlen($value) : self::weigh($value);
            }
        }

        return $weights;
    }

    private static function weigh(mixed $value): int
    {
        if (!\is_array($value)) {
            return \is_string($value) ? \strlen($value) : 0;
        }

        $weight = self::ARRAY_WEIGHT;

        /** @var mixed $member */
        foreach ($value as $key => $member) {
            $weight += self::VALUE_WEIGHT + self::weigh($key) + self::weigh($member);
        }

        return $weight;
    }
}
