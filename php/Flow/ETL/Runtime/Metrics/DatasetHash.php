<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Hash\HashAlgorithm;

/** The same for the same columns and rows, whatever their order. With XXH128, a value is that of `multiset_hash()`. */
final class DatasetHash
{
    /** @var list<PartitionHash> one for each path, in byte order */
    public readonly array $partitions;

    /** @param list<PartitionHash> $partitions */
    public function __construct(
        public readonly Hash $total,
        array $partitions,
        public readonly HashAlgorithm $algorithm,
    ) {
        $byPath = [];

        foreach ($partitions as $part) {
            $path = $part->path();
            $byPath[$path] = isset($byPath[$path])
                ? new PartitionHash($part->partitions, $part->hash->plus($byPath[$path]->hash))
                : $part;
        }

        ksort($byPath, SORT_STRING);
        $this->partitions = array_values($byPath);
    }

    /** @param array<array-key, mixed> $data from `normalize()` */
    public static function fromArray(array $data): self
    {
        if (
            !is_string($data['algorithm'] ?? null)
            || !is_array($data['total'] ?? null)
            || !is_array($data['partitions'] ?? null)
        ) {
            throw new InvalidArgumentException(
                'A dataset hash needs "algorithm", "total" and "partitions", as normalize() gives them.',
            );
        }

        return new self(
            Hash::fromArray($data['total']),
            array_map(static fn(mixed $part): PartitionHash => PartitionHash::fromArray(
                is_array($part) ? $part : [],
            ), array_values($data['partitions'])),
            HashAlgorithm::named($data['algorithm']),
        );
    }

    /** That of the rows of both, as if one run had given them. */
    public function plus(self $other): self
    {
        return (
            $other->algorithm === $this->algorithm
                ? new self(
                    $this->total->plus($other->total),
                    [...$this->partitions, ...$other->partitions],
                    $this->algorithm,
                )
                : throw new InvalidArgumentException(
                    "Hashes of {$this->algorithm->value} and {$other->algorithm->value} do not add up. Give both runs one algorithm.",
                )
        );
    }

    /** @return array{algorithm: string, total: array{rows: int, value: string}, partitions: list<array<string, mixed>>} */
    public function normalize(): array
    {
        return [
            'algorithm' => $this->algorithm->value,
            'total' => $this->total->normalize(),
            'partitions' => array_map(static fn(PartitionHash $part): array => $part->normalize(), $this->partitions),
        ];
    }
}
