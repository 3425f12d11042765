<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** Integers and hexadecimal digits from the system's secure source. */
final class NativePHPRandomValueGenerator implements RandomValueGenerator
{
    public function int(int $min, int $max): int
    {
        return $min <= $max
            ? random_int($min, $max)
            : throw new InvalidArgumentException(
                "There is no integer from {$min} to {$max}. Give the lower one first.",
            );
    }

    public function string(int $length): string
    {
        return $length < 1 ? '' : substr(bin2hex(random_bytes(max(1, intdiv($length + 1, 2)))), 0, $length);
    }
}
