<?php

declare(strict_types=1);

namespace Flow\Floe\Storage;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Values\Arrow\EncodedColumn;
use Flow\ETL\Values\Schema;
use Flow\Floe\Codec;

/** @internal Lays columns out as the body of one batch frame. */
final class BatchEncoder
{
    private string $nodes = '';
    private string $extents = '';
    private string $buffers = '';

    private function __construct(
        private readonly Codec $codec,
    ) {}

    /** @param list<list<mixed>> $rows physicals by position */
    public static function encode(Schema $schema, array $rows, Codec $codec): string
    {
        $batch = new self($codec);

        foreach ($schema->all() as $index => $column) {
            $batch->add(new EncodedColumn($column->type(), array_values(array_column($rows, $index))));
        }

        $counts = pack('V3', count($rows), strlen($batch->nodes) >> 3, strlen($batch->extents) >> 3);
        $directory = $counts . $batch->nodes . $batch->extents;
        $body = $directory . str_repeat("\0", Layout::padding(strlen($directory))) . $batch->buffers;

        return strlen($body) <= Layout::MAX_LENGTH
            ? $body
            : throw new RuntimeException('A row of more than 2 GiB does not fit a Floe file.');
    }

    private function add(EncodedColumn $column): void
    {
        foreach ($column->nodes as [$length, $nulls]) {
            $this->nodes .= pack('V2', $length, $nulls);
        }

        foreach ($column->buffers as $bytes) {
            $this->buffer($bytes);
        }
    }

    private function buffer(string $bytes): void
    {
        if ($bytes === '') {
            $this->extents .= pack('V2', 0, 0);

            return;
        }

        $packed = $this->codec->id() === 0 ? $bytes : $this->codec->encode($bytes);
        $stored = strlen($packed) < strlen($bytes) ? pack('P', strlen($bytes)) . $packed : pack('P', -1) . $bytes;
        $this->extents .= pack('V2', strlen($this->buffers), strlen($stored));
        $this->buffers .= $stored . str_repeat("\0", Layout::padding(strlen($stored)));
    }
}
