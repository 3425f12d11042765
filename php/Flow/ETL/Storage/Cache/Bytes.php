<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Foundation\Exception\RuntimeException;

/**
 * Reads a payload from front to back, and never past its end.
 *
 * @internal
 */
final class Bytes
{
    private int $position = 0;

    public function __construct(
        private readonly string $bytes,
    ) {}

    public function take(int $length): string
    {
        if ($length < 0 || $length > (strlen($this->bytes) - $this->position)) {
            throw new RuntimeException('a length points outside its batch');
        }

        $this->position += $length;

        return substr($this->bytes, $this->position - $length, $length);
    }

    public function integer(): int
    {
        return $this->integers(1)[0];
    }

    /** @return list<int> */
    public function integers(int $count): array
    {
        /** @var list<int> */
        return array_values((array) unpack('P*', $this->take(8 * $count)));
    }

    /** @return list<float> */
    public function floats(int $count): array
    {
        return array_map(floatval(...), array_values((array) unpack('e*', $this->take(8 * $count))));
    }
}
