<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Foundation\Hash\HashAlgorithm;
use Flow\ETL\Functions\Identity\RowDigest;
use Flow\ETL\Kernels\Accumulator\DigestSum;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Text\CellText;
use Flow\Filesystem\Partition;
use Flow\Filesystem\Partitions;

/** @internal */
final class DatasetHasher
{
    private readonly DigestSum $sums;

    /** @var array<string, int> by the serialized values of a partition */
    private array $groups = [];

    /** @var array<int, Partitions> by group */
    private array $partitions = [];

    /** @var array<int, int> by group */
    private array $counts = [];

    /** @param list<string> $names of the partition columns */
    public function __construct(
        Schema $schema,
        private readonly array $names,
        private readonly HashAlgorithm $algorithm,
    ) {
        // A wrong name fails before anything is written.
        array_map($schema->indexOf(...), $names);
        $this->sums = new DigestSum();
    }

    public function add(Rows $rows): void
    {
        $texts = array_map(static fn(string $name): array => CellText::column(
            $rows->column($name)->type(),
            $rows->column($name)->physicals(),
            DATE_RFC3339,
            'Y-m-d',
        ), $this->names);
        $groups = [];

        for ($row = 0; $row < $rows->count(); $row++) {
            $values = \array_column($texts, $row);
            $group = $this->groups[\serialize($values)] ?? $this->open($values);
            $this->counts[$group]++;
            $groups[] = $group;
        }

        $this->sums->add($groups, RowDigest::of($rows, $this->algorithm));
    }

    public function finish(): DatasetHash
    {
        [$total, $parts] = [Hash::empty(), []];

        foreach ($this->sums->results() as $group => $value) {
            $hash = new Hash($this->counts[$group], $value);
            $parts[] = new PartitionHash($this->partitions[$group], $hash);
            $total = $total->plus($hash);
        }

        return new DatasetHash($total, $this->names === [] ? [] : $parts, $this->algorithm);
    }

    /** @param array<array-key, ?string> $values */
    private function open(array $values): int
    {
        $this->partitions[] = new Partitions(...array_map(
            static fn(string $name, ?string $value): Partition => new Partition($name, $value),
            $this->names,
            $values,
        ));
        $this->counts[] = 0;

        return $this->groups[serialize($values)] = count($this->groups);
    }
}
