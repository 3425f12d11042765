<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Protocol;

use Flow\Types\Value\Uuid;

/** @internal */
final class RandomId
{
    /** A UUID of version 4. */
    public static function next(): string
    {
        $bytes = random_bytes(16);
        $bytes[6] = chr((ord($bytes[6]) & 0x0F) | 0x40);
        $bytes[8] = chr((ord($bytes[8]) & 0x3F) | 0x80);

        return Uuid::fromBytes($bytes)->toString();
    }
}
