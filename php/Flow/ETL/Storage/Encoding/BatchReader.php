<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Encoding;

use Closure;
use Flow\ETL\Foundation\Memory\Headroom;
use Throwable;

/** @internal The nodes and buffers of one batch, handed out in order. */
final class BatchReader
{
    public const PREFIX_BYTES = 8;

    /** Arrow's offsets are signed 32-bit integers. */
    public const MAX_LENGTH = 0x7FFF_FFFF;

    private const COUNTS_BYTES = 12;
    private const PADDING_BYTES = 4;

    /** What a value counts for against the limit. Nulls take no bytes, so the length alone would not bound them. */
    private const VALUE_BYTES = 16;

    public readonly int $rows;

    /** @var list<int> a length and a null count for each node, then an offset and a length for each buffer */
    private readonly array $directory;

    private readonly int $nodeCount;
    private readonly int $areaStart;
    private int $nextNode = 0;
    private int $nextBuffer = 0;
    private int $unpackedBytes = 0;

    /**
     * @param array{int, int} $size the nodes and the buffers that the schema asks for
     * @param ?Closure(string): string $decompress
     */
    public function __construct(
        private readonly string $body,
        array $size,
        private readonly ?Closure $decompress,
        private readonly int $maxBytes,
    ) {
        $length = 8 * ($size[0] + $size[1]);
        $this->nodeCount = $size[0];
        $this->areaStart = self::COUNTS_BYTES + $length + self::PADDING_BYTES;

        if (strlen($body) < $this->areaStart || self::unsigned(substr($body, 4, 8)) !== $size) {
            throw Fault::damaged('its directory does not go with the schema');
        }

        $this->rows = self::unsigned(substr($body, 0, 4))[0];
        $this->directory = self::unsigned(substr($body, self::COUNTS_BYTES, $length));
    }

    /** @return list<int> */
    public static function unsigned(string $bytes): array
    {
        /** @var list<int> */
        return array_values((array) unpack('V*', $bytes));
    }

    /** Goes to a column, given how many nodes and buffers come before it. */
    public function seek(int $node, int $buffer): void
    {
        $this->nextNode = $node;
        $this->nextBuffer = $buffer;
    }

    /** @return int how many of the node's values are null */
    public function node(int $length): int
    {
        $index = 2 * $this->nextNode++;

        return $this->directory[$index] === $length
            ? $this->directory[$index + 1]
            : throw Fault::damaged("it has {$this->directory[$index]} values in place of {$length}");
    }

    /** Passes the next buffer if it is empty, as most validity bitmaps are. */
    public function skipEmpty(): bool
    {
        $isEmpty = $this->directory[(2 * ($this->nodeCount + $this->nextBuffer)) + 1] === 0;
        $this->nextBuffer += (int) $isEmpty;

        return $isEmpty;
    }

    /** @param ?int $length the bytes that it must have, if that is known */
    public function buffer(?int $length = null): string
    {
        return \substr(...$this->locate($length));
    }

    /** @return array{string, int, int} the next buffer without a copy: a string, and its offset and length in that */
    public function locate(?int $length): array
    {
        $index = 2 * ($this->nodeCount + $this->nextBuffer++);
        $stored = $this->directory[$index + 1];
        $place = $stored === 0 ? ['', 0, 0] : $this->unpack($this->areaStart + $this->directory[$index], $stored);

        return $length === null || $place[2] === $length
            ? $place
            : throw Fault::damaged("a buffer has {$place[2]} bytes in place of {$length}");
    }

    /** Until this has passed, the directory is trusted. */
    public function checkDirectory(): void
    {
        $values = 0;
        $end = 0;

        for ($index = 0; $index < count($this->directory); $index += 2) {
            [$first, $second] = [$this->directory[$index], $this->directory[$index + 1]];

            if ($index < (2 * $this->nodeCount)) {
                $values += $first;
            } elseif ($second !== 0) {
                $fits =
                    $first >= $end
                    && $second >= self::PREFIX_BYTES
                    && ($this->areaStart + $first + $second) <= strlen($this->body);
                $end = $fits ? $first + $second : throw Fault::damaged('a buffer lies outside its place');
            }
        }

        $this->assertWithinLimit(max($values, $this->rows) * self::VALUE_BYTES);
    }

    /** @return array{string, int, int} */
    private function unpack(int $start, int $stored): array
    {
        $claimed = (int) \unpack('P', $this->body, $start)[1];
        $place = [$this->body, $start + self::PREFIX_BYTES, $stored - self::PREFIX_BYTES];

        if ($claimed === -1) {
            return $place;
        }

        $decompress = $this->decompress;

        if ($claimed < 0 || $claimed > self::MAX_LENGTH || $decompress === null) {
            throw Fault::damaged("a buffer claims to unpack to {$claimed} bytes");
        }

        $this->unpackedBytes += $claimed;
        $this->assertWithinLimit($this->unpackedBytes);

        if (!Headroom::allows(3 * $claimed)) {
            throw Fault::outOfMemory();
        }

        try {
            $bytes = $decompress(substr(...$place));
        } catch (Throwable $cause) {
            throw Fault::damaged('the codec refused a buffer (' . rtrim($cause->getMessage(), '.') . ')');
        }

        return (
            strlen($bytes) === $claimed
                ? [$bytes, 0, $claimed]
                : throw Fault::damaged('a buffer unpacks to another length than it claims')
        );
    }

    private function assertWithinLimit(int $bytes): void
    {
        if ($bytes > $this->maxBytes) {
            throw Fault::pastLimit("its values would take {$bytes} bytes", $this->maxBytes, 'withMaxFrameBytes');
        }
    }
}
