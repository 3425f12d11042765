<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation;

/** Hexadecimal digits from the system's secure source. */
final class NativePHPRandomValueGenerator implements RandomValueGenerator
{
    public function string(int $length): string
    {
        return $length < 1 ? '' : substr(bin2hex(random_bytes(max(1, intdiv($length + 1, 2)))), 0, $length);
    }
}
