<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema;

/** What `Schema::fingerprint()` covers besides names and types. */
final class FingerprintOptions
{
    public function __construct(
        public readonly bool $order = true,
        public readonly bool $nullability = true,
        public readonly bool $metadata = false,
    ) {}
}
