<?php

declare(strict_types=1);

namespace Flow\Floe\Storage;

use Flow\ETL\Foundation\Memory\Headroom;
use Flow\Floe\Codec;
use Throwable;

/** @internal The nodes and buffers of one batch frame, handed out in order once its directory has been checked. */
final class Batch
{
    private const COUNTS_BYTES = 12;
    private const PREFIX_BYTES = 8;

    /** What a value counts for against the frame limit. Nulls take no bytes, so the length alone would not bound them. */
    private const VALUE_BYTES = 16;

    public readonly int $rows;

    /** @var list<int> a length and a null count for each node, then an offset and a length for each buffer */
    private readonly array $directory;

    private readonly int $nodeCount;
    private readonly int $areaStart;
    private int $nextNode = 0;
    private int $nextBuffer = 0;
    private int $unpackedBytes = 0;

    /** @param array{int, int} $size the nodes and the buffers that the schema asks for */
    public function __construct(
        private readonly string $body,
        array $size,
        private readonly Codec $codec,
        private readonly Limits $limits,
    ) {
        $length = 8 * ($size[0] + $size[1]);
        $this->nodeCount = $size[0];
        $this->areaStart = self::COUNTS_BYTES + $length + Layout::padding(self::COUNTS_BYTES + $length);

        if (strlen($body) < $this->areaStart || Layout::unsigned(substr($body, 4, 8)) !== $size) {
            throw Fault::damaged('its directory does not go with the schema');
        }

        $this->rows = Layout::unsigned(substr($body, 0, 4))[0];
        $this->directory = Layout::unsigned(substr($body, self::COUNTS_BYTES, $length));
        $this->checkDirectory();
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

    /** @param ?int $length the bytes that it must have, if that is known */
    public function buffer(?int $length = null): string
    {
        $index = 2 * ($this->nodeCount + $this->nextBuffer++);
        $stored = $this->directory[$index + 1];
        $bytes = $stored === 0 ? '' : $this->unpack($this->areaStart + $this->directory[$index], $stored);

        return $length === null || strlen($bytes) === $length
            ? $bytes
            : throw Fault::damaged('a buffer has ' . strlen($bytes) . " bytes in place of {$length}");
    }

    private function checkDirectory(): void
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

    private function unpack(int $start, int $stored): string
    {
        [$low, $high] = Layout::unsigned(substr($this->body, $start, self::PREFIX_BYTES));
        $claimed = ($high << 32) | $low;
        $bytes = substr($this->body, $start + self::PREFIX_BYTES, $stored - self::PREFIX_BYTES);

        if ($claimed === -1) {
            return $bytes;
        }

        if ($claimed < 0 || $claimed > Layout::MAX_LENGTH || $this->codec->id() === 0) {
            throw Fault::damaged("a buffer claims to unpack to {$claimed} bytes");
        }

        $this->unpackedBytes += $claimed;
        $this->assertWithinLimit($this->unpackedBytes);

        if (!Headroom::allows(3 * $claimed)) {
            throw Fault::outOfMemory();
        }

        try {
            $bytes = $this->codec->decode($bytes);
        } catch (Throwable $cause) {
            throw Fault::damaged('the codec refused a buffer (' . rtrim($cause->getMessage(), '.') . ')');
        }

        return strlen($bytes) === $claimed
            ? $bytes
            : throw Fault::damaged('a buffer unpacks to another length than it claims');
    }

    private function assertWithinLimit(int $bytes): void
    {
        if ($bytes > $this->limits->frameBytes) {
            throw Fault::pastLimit(
                "its values would take {$bytes} bytes",
                $this->limits->frameBytes,
                'withMaxFrameBytes',
            );
        }
    }
}
