<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\IO\Layout\Commit\StagedFile;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Loader\FileWriter;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\Pieces;

/**
 * Writes a format whose files can simply be added to. It buffers text for each partition and keeps no file open, so
 * neither memory nor file handles grow with the rows, in whatever order they come.
 *
 * @internal
 */
final class TextFileWriter implements FileWriter
{
    /** Values are copied so many times on their way into a file, and therefore go a piece at a time. */
    private const COPIES = 4;
    private const PIECE_BYTES = 1 << 20;

    /** Past this size, opening the file costs little beside writing to it. */
    private const FILE_BUFFER_BYTES = 256 * 1024;

    /** Leaves room under a small memory_limit, and still about a kilobyte each for 10,000 partitions. */
    private const TOTAL_BUFFER_BYTES = 8 * 1024 * 1024;

    private int $buffered = 0;

    /** @var list<StagedFile> */
    private array $files = [];

    /** @var array<array-key, TextPartition> */
    private array $partitions = [];

    public function __construct(
        private readonly TextEncoder $encoder,
        private readonly WriteLayout $layout,
        private readonly StagedWrite $staging,
    ) {}

    public function abort(): void
    {
        $this->partitions = [];
        $this->files = [];
        $this->buffered = 0;
    }

    public function finish(): void
    {
        if ($this->partitions === [] && $this->layout->partitionIndexes === []) {
            $this->startEmptyFile();
        }

        foreach ($this->partitions as $partition) {
            $this->endFile($partition);
        }

        foreach ($this->files as $file) {
            $this->staging->add($file);
        }
    }

    public function write(Rows $rows): void
    {
        foreach (Pieces::of($rows, bytes: self::PIECE_BYTES) as $bytes => $piece) {
            Headroom::require($bytes, self::COPIES);

            if ($bytes > (2 * self::PIECE_BYTES)) {
                Headroom::require(self::escapedBytes($piece), self::COPIES);
            }

            $this->writePiece($piece);
        }
    }

    /** At most what the values take as text. No format escapes more than JSON does. */
    private static function escapedBytes(Rows $rows): int
    {
        $bytes = 0;

        foreach ($rows->columnList() as $column) {
            /** @var array<int, int> $counts */
            $counts = count_chars(serialize($column->physicals()), 1);

            foreach ($counts as $byte => $count) {
                $bytes += $count
                * match (true) {
                    str_contains("\"\\/\n\r\t", chr($byte)) => 2,
                    $byte < 32 => 6,
                    default => $byte < 128 ? 1 : 3,
                };
            }
        }

        return $bytes;
    }

    private function writePiece(Rows $rows): void
    {
        $body = Rows::of(
            $this->layout->body,
            array_map($rows->columnAt(...), $this->layout->bodyIndexes),
            $rows->count(),
        );

        if ($this->layout->partitionIndexes === []) {
            $this->add($this->partitions[0] ??= new TextPartition([]), $body);

            return;
        }

        $values = array_map(static fn(int $index): array => $rows->columnAt(
            $index,
        )->physicals(), $this->layout->partitionIndexes);

        foreach (self::group($values) as $key => $indexes) {
            $this->partitions[$key] ??= new TextPartition(array_values(array_column($values, $indexes[0])));
            $this->add($this->partitions[$key], count($indexes) === $body->count() ? $body : $body->gather($indexes));
        }
    }

    /**
     * @param list<list<mixed>> $values the partition columns
     *
     * @return array<array-key, non-empty-list<int>> row indexes, by partition
     */
    private static function group(array $values): array
    {
        $groups = [];

        foreach (WriteLayout::partitionKeys($values, count($values[0])) as $row => $key) {
            $groups[$key][] = $row;
        }

        return $groups;
    }

    private function add(TextPartition $partition, Rows $body): void
    {
        $capacity = $this->layout->maxRowsPerFile ?? PHP_INT_MAX;

        for ($start = 0, $count = $body->count(); $start < $count; $start += $length) {
            if ($partition->file === null || $partition->rows === $capacity) {
                $this->startFile($partition);
            } elseif ($this->encoder instanceof FramedEncoder) {
                $this->buffer($partition, $this->encoder->separator());
            }

            $length = min($count - $start, $capacity - $partition->rows);
            $partition->rows += $length;
            $this->buffer(
                $partition,
                $this->encoder->encode($length === $count ? $body : $body->slice($start, $length)),
            );
        }
    }

    private function buffer(TextPartition $partition, string $text): void
    {
        $partition->buffer .= $text;
        $this->buffered += strlen($text);

        if (strlen($partition->buffer) >= self::FILE_BUFFER_BYTES) {
            $this->flush($partition);
        } elseif ($this->buffered >= self::TOTAL_BUFFER_BYTES) {
            $this->flushAll();
        }
    }

    private function endFile(TextPartition $partition): void
    {
        if ($partition->file !== null && $this->encoder instanceof FramedEncoder) {
            $this->buffer($partition, $this->encoder->footer());
        }

        $this->flush($partition);
    }

    private function flush(TextPartition $partition): void
    {
        if ($partition->file !== null && $partition->buffer !== '') {
            $this->staging->appendText($partition->file->path, $partition->buffer);
            $this->buffered -= strlen($partition->buffer);
            $partition->buffer = '';
        }
    }

    private function flushAll(): void
    {
        foreach ($this->partitions as $partition) {
            $this->flush($partition);
        }
    }

    /** It has to exist even if the format has no header. */
    private function startEmptyFile(): void
    {
        $this->partitions[0] = new TextPartition([]);
        $this->staging->appendText($this->staging->textPath(0), '');
        $this->startFile($this->partitions[0]);
    }

    private function startFile(TextPartition $partition): void
    {
        $this->endFile($partition);
        $path = $this->staging->textPath(count($this->files));
        $partition->file = new StagedFile($path, $partition->values, ($partition->file->part ?? -1) + 1);
        $partition->rows = 0;
        $this->files[] = $partition->file;
        $this->buffer($partition, $this->encoder->header());
    }
}
