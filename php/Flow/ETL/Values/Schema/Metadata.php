<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** Immutable notes on a column. */
final class Metadata
{
    /** @param array<array-key, scalar|array<array-key, mixed>> $map */
    private function __construct(
        private readonly array $map,
    ) {}

    public static function empty(): self
    {
        return new self([]);
    }

    /** @param array<array-key, mixed> $map */
    public static function fromArray(array $map): self
    {
        return new self(array_map(static fn(mixed $value): int|string|bool|float|array => is_scalar($value)
            || is_array($value)
                ? $value
                : throw new InvalidArgumentException(sprintf(
                    'Metadata holds scalars and arrays, not %s.',
                    get_debug_type($value),
                )), $map));
    }

    /** @param scalar|array<array-key, mixed> $value */
    public static function with(string $key, int|string|bool|float|array $value): self
    {
        return new self([$key => $value]);
    }

    /** @param scalar|array<array-key, mixed> $value */
    public function add(string $key, int|string|bool|float|array $value): self
    {
        return $this->merge(self::with($key, $value));
    }

    /** @return scalar|array<array-key, mixed> */
    public function get(string $key): int|string|bool|float|array
    {
        return (
            $this->map[$key] ?? throw new InvalidArgumentException(sprintf('There is no metadata under "%s".', $key))
        );
    }

    public function has(string $key): bool
    {
        return array_key_exists($key, $this->map);
    }

    public function remove(string $key): self
    {
        return new self(array_diff_key($this->map, [$key => true]));
    }

    /** The other's value wins where both have a key. */
    public function merge(self $metadata): self
    {
        return new self(array_replace($this->map, $metadata->map));
    }

    public function isEmpty(): bool
    {
        return $this->map === [];
    }

    public function isEqual(self $metadata): bool
    {
        return array_replace($this->map, $metadata->map) === $this->map && count($this->map) === count($metadata->map);
    }

    /** @return array<array-key, scalar|array<array-key, mixed>> */
    public function normalize(): array
    {
        return $this->map;
    }
}
