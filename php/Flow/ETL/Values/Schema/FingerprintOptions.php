<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema;

/** What `Schema::fingerprint()` covers besides names and types. */
final class FingerprintOptions
{
    /**
     * @param array<array-key, string> $metadataKeys these keys of the metadata
     * @param bool $metadata all of it
     */
    public function __construct(
        public readonly array $metadataKeys = [],
        public readonly bool $order = true,
        public readonly bool $nullability = true,
        public readonly bool $metadata = false,
    ) {}

    /** A copy with these keys in place of any others. */
    public function withMetadataKeys(string ...$keys): self
    {
        return new self($keys, $this->order, $this->nullability, $this->metadata);
    }

    /**
     * @internal
     * @return array<array-key, mixed>
     */
    public function covered(Metadata $metadata): array
    {
        if ($this->metadata) {
            return $metadata->normalize();
        }

        $chosen = array_intersect_key($metadata->normalize(), array_flip($this->metadataKeys));
        ksort($chosen, SORT_STRING);

        return $chosen;
    }
}
