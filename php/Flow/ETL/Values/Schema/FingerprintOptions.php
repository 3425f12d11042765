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
     * @param list<Definition> $definitions
     */
    public function hash(array $definitions): string
    {
        return hash(
            'xxh128',
            serialize(array_map(fn(Definition $definition): array => [
                $definition->name(),
                $definition->type()->normalize(),
                $this->nullability && $definition->isNullable(),
                $this->covered($definition->metadata()),
            ], $definitions)),
        );
    }

    /** @return array<array-key, mixed> */
    private function covered(Metadata $metadata): array
    {
        if ($this->metadata) {
            return $metadata->normalize();
        }

        $chosen = array_intersect_key($metadata->normalize(), array_flip($this->metadataKeys));
        ksort($chosen, SORT_STRING);

        return $chosen;
    }
}
