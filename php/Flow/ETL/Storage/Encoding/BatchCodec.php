<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Encoding;

use Closure;
use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\Values\Arrow\EncodedColumn;
use Flow\ETL\Values\Arrow\Nodes;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Types;

/**
 * Batches of one schema as bytes, for Floe, the cache and PHP's spill files. Every integer is little-endian.
 *
 *     batch    u32 rows, nodes and buffers; u32 length and nulls for each node, in pre-order;
 *              u32 offset and length for each buffer; padding to 8 bytes; the buffers
 *     buffer   i64 length before compression or -1, the bytes in Arrow's layout, padding to 8 bytes
 *
 * Files of earlier releases must stay readable, so a change needs new versions of Floe and of the cache file.
 *
 * @internal
 */
final readonly class BatchCodec
{
    /** @var list<Type> what each column is stored as */
    private array $types;

    /** @var non-empty-list<array{int, int}> how many nodes and buffers come before each column, and in all */
    public array $starts;

    /**
     * @param bool $isPrivate whether only this library writes and reads the bytes. Columns are then stored as the
     *     types of their physicals, which need neither converting nor checking
     * @param ?Closure(string): string $compress
     * @param ?Closure(string): string $decompress
     * @param int $maxBytes what a batch may take once it is decoded
     */
    public function __construct(
        public Schema $schema,
        private bool $isPrivate = true,
        private ?Closure $compress = null,
        private ?Closure $decompress = null,
        private int $maxBytes = PHP_INT_MAX,
    ) {
        [$types, $starts] = [[], [[0, 0]]];

        foreach ($schema->all() as $index => $column) {
            $types[] = match (true) {
                $isPrivate => Nodes::physicalType($column->type()),
                $column->isNullable() => Types::optional($column->type()),
                default => $column->type(),
            };
            [$nodes, $buffers] = Nodes::size($types[$index]);
            $starts[] = [$starts[$index][0] + $nodes, $starts[$index][1] + $buffers];
        }

        [$this->types, $this->starts] = [$types, $starts];
    }

    public function encode(Rows $rows): string
    {
        return $this->encodeColumns($rows->count(), static fn(int $index): array => $rows->columnAt(
            $index,
        )->physicals());
    }

    /** @param Closure(int): list<mixed> $physicals of the column at a position */
    public function encodeColumns(int $count, Closure $physicals): string
    {
        [$nodes, $extents, $parts, $end] = [[], [], [], 0];

        foreach ($this->types as $index => $type) {
            $column = new EncodedColumn($type, $physicals($index));
            \array_push($nodes, ...$column->nodes);

            foreach ($column->buffers as $bytes) {
                if ($bytes === '') {
                    \array_push($extents, 0, 0);

                    continue;
                }

                $packed = $this->compress === null ? $bytes : ($this->compress)($bytes);
                [$claimed, $stored] = \strlen($packed) < \strlen($bytes) ? [\strlen($bytes), $packed] : [-1, $bytes];
                $length = BatchReader::PREFIX_BYTES + \strlen($stored);
                \array_push($extents, $end, $length);
                \array_push($parts, \pack('P', $claimed), $stored, \str_repeat("\0", -$length & 7));
                $end += $length + (-$length & 7);
            }
        }

        // A zero pads the directory, whose three counts leave it 4 bytes short.
        $directory = pack('V*', $count, count($nodes) >> 1, count($extents) >> 1, ...[...$nodes, ...$extents, 0]);

        // The batch is joined here, and framed by the caller.
        Headroom::require($end, copies: 2);

        return (
            (strlen($directory) + $end) <= BatchReader::MAX_LENGTH
                ? implode('', [$directory, ...$parts])
                : throw new RuntimeException(
                    'A batch of more than 2 GiB cannot be stored. Use fewer rows or shorter values.',
                )
        );
    }

    /**
     * @param ?Schema $wanted some of the columns, in any order
     * @param int $skipped how many of the first rows to leave out
     *
     * @throws Fault
     */
    public function decode(string $bytes, Backend $backend, ?Schema $wanted = null, int $skipped = 0): Rows
    {
        $batch = new BatchReader($bytes, $this->starts[count($this->types)], $this->decompress, $this->maxBytes);

        if (!$this->isPrivate) {
            $batch->checkDirectory();
        }

        $decoder = new ColumnDecoder($batch, $this->isPrivate);
        $columns = [];

        foreach (($wanted ?? $this->schema)->all() as $position => $column) {
            $index = $wanted === null ? $position : $this->schema->indexOf($column->name());
            $batch->seek(...$this->starts[$index]);

            try {
                $physicals = $decoder->node($this->types[$index], $batch->rows);
            } catch (Fault $fault) {
                throw $fault->inColumn($column->name());
            }

            $columns[] = $backend->column(
                $column->type(),
                $skipped === 0 ? $physicals : array_slice($physicals, $skipped),
            );
        }

        return Rows::of($wanted ?? $this->schema, $columns, max($batch->rows - $skipped, 0));
    }
}
