<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Filesystem\Partition;
use Flow\Filesystem\Partitions;

/** The hash of the rows that have these partition values. */
final class PartitionHash
{
    public function __construct(
        public readonly Partitions $partitions,
        public readonly Hash $hash,
    ) {}

    /** @param array<array-key, mixed> $data from `normalize()` */
    public static function fromArray(array $data): self
    {
        if (!is_array($data['partitions'] ?? null) || !is_array($data['hash'] ?? null)) {
            throw new InvalidArgumentException('The hash of a partition needs the arrays "partitions" and "hash".');
        }

        $partitions = array_map(
            static fn(int|string $name, mixed $value): Partition => $value === null || is_string($value)
                ? new Partition((string) $name, $value)
                : throw new InvalidArgumentException("The partition \"{$name}\" of a hash needs text or null."),
            array_keys($data['partitions']),
            $data['partitions'],
        );

        return new self(new Partitions(...$partitions), Hash::fromArray($data['hash']));
    }

    /** @return array{partitions: array<array-key, ?string>, hash: array{rows: int, value: string}} */
    public function normalize(): array
    {
        return [
            'partitions' => array_column($this->partitions->toArray(), 'value', 'name'),
            'hash' => $this->hash->normalize(),
        ];
    }

    /** @internal Such as `country=PL/year=2026`. */
    public function path(): string
    {
        return implode('/', array_map(
            static fn(Partition $partition): string => $partition->segment(),
            $this->partitions->toArray(),
        ));
    }
}
