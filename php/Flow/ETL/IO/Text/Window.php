<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

use Flow\Filesystem\Stream\Handle;

/**
 * The range of a stream that may still be asked for. Its older part waits in a temporary file when it grows long,
 * as it does under a large inference sample.
 *
 * @internal
 */
final class Window
{
    /** Then the next file starts, so that the space of dropped blocks is given back. */
    private const FILE_BYTES = 32 << 20;

    /** For all windows together, since a dataset has several files open. */
    private const MEMORY_BYTES = 24 << 20;

    /** What each may hold, however much the others do. */
    private const OWN_BYTES = 4 << 20;

    private static int $allInMemory = 0;

    /** The offset after the last byte. */
    public int $end = 0;

    /** Counts what was dropped, so its offset is that of the first byte held. */
    public readonly Lines $dropped;

    /** @var array<int, string|array{int, int, Handle}> by offset: the bytes, or their position and length in a file */
    private array $blocks = [];

    private ?Handle $file = null;
    private int $fileEnd = 0;
    private int $inMemory = 0;

    /** @var array<int, true> the offsets of the blocks in memory, oldest first */
    private array $recent = [];

    public function __construct()
    {
        $this->dropped = new Lines();
    }

    public function __destruct()
    {
        $this->hold(-$this->inMemory);
    }

    public function add(string $bytes): void
    {
        if ($bytes === '') {
            return;
        }

        $this->blocks[$this->end] = $bytes;
        $this->recent[$this->end] = true;
        $this->end += strlen($bytes);
        $this->hold(strlen($bytes));

        while ($this->inMemory > self::OWN_BYTES && self::$allInMemory > self::MEMORY_BYTES) {
            $this->spill((int) array_key_first($this->recent));
        }
    }

    /** Drops whole blocks only. */
    public function dropBefore(int $offset): void
    {
        while (($block = $this->blocks[$start = $this->dropped->offset] ?? null) !== null) {
            if (($start + (is_string($block) ? strlen($block) : $block[1])) > $offset) {
                break;
            }

            $this->dropped->add($this->bytes($block, 0, PHP_INT_MAX));
            $this->hold(is_string($block) ? -strlen($block) : 0);
            unset($this->blocks[$start], $this->recent[$start]);
        }
    }

    public function read(int $length, int $offset): string
    {
        $bytes = '';

        foreach ($this->blocks as $start => $block) {
            if (strlen($bytes) === $length) {
                break;
            }

            if (($start + (is_string($block) ? strlen($block) : $block[1])) > $offset) {
                $bytes .= $this->bytes($block, max(0, $offset - $start), $length - strlen($bytes));
            }
        }

        return $bytes;
    }

    /** @param string|array{int, int, Handle} $block */
    private function bytes(string|array $block, int $skipped, int $length): string
    {
        if (is_string($block)) {
            return substr($block, $skipped, $length);
        }

        $block[2]->seek($block[0] + $skipped);

        return $block[2]->read(min($length, $block[1] - $skipped));
    }

    private function hold(int $bytes): void
    {
        $this->inMemory += $bytes;
        self::$allInMemory += $bytes;
    }

    private function spill(int $start): void
    {
        if ($this->file === null || $this->fileEnd >= self::FILE_BYTES) {
            $this->file = Handle::temporary();
            $this->fileEnd = 0;
        }

        $file = $this->file;
        $bytes = $this->bytes($this->blocks[$start], 0, PHP_INT_MAX);
        $file->seek($this->fileEnd);
        $file->write($bytes);

        $this->blocks[$start] = [$this->fileEnd, strlen($bytes), $file];
        $this->fileEnd += strlen($bytes);
        $this->hold(-strlen($bytes));
        unset($this->recent[$start]);
    }
}
