<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Foundation\Hash\HashAlgorithm;
use Flow\ETL\Kernels\RowKeys;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Text\CellText;

/**
 * Adds up the rows' hashes in 32-bit lanes, since a sum does not depend on the order. That finds accidental changes,
 * but is no defence against someone who crafts rows.
 *
 * Users keep these hashes to compare runs, so the bytes that go in must stay the same across releases.
 *
 * @internal
 */
final class DatasetHasher
{
    private const LANE = 0xFFFF_FFFF;

    /** @var list<int> */
    private readonly array $partitions;

    /** @var array<array-key, array<int, int>> by partition: the count of rows, then the lanes */
    private array $sums = [];

    /** @param list<string> $partitions */
    public function __construct(
        private readonly Schema $schema,
        array $partitions,
        private readonly HashAlgorithm $algorithm,
    ) {
        $this->partitions = array_map($schema->indexOf(...), $partitions);
    }

    public function add(Rows $rows): void
    {
        $paths = $this->paths($rows);

        foreach (RowKeys::grouping($rows, array_keys($this->schema->names())) as $row => $key) {
            /** @var array<int, int> $lanes */
            $lanes = unpack('N*', hash($this->algorithm->value, $key, true));
            $this->sums[$paths[$row]] = self::sum($this->sums[$paths[$row]] ?? [], [1, ...$lanes]);
        }
    }

    public function finish(): DatasetHash
    {
        $partitions = $this->partitions === [] ? [] : array_map($this->digest(...), $this->sums);
        ksort($partitions, SORT_STRING);

        return new DatasetHash(
            $this->algorithm,
            $this->digest(array_reduce($this->sums, self::sum(...), [])),
            $partitions,
        );
    }

    /** @return array<int, string> */
    private function paths(Rows $rows): array
    {
        $paths = array_fill(0, max(0, $rows->count()), '');

        foreach ($this->partitions as $depth => $index) {
            $column = $rows->columnAt($index);
            $name = ($depth === 0 ? '' : '/') . rawurlencode($this->schema->all()[$index]->name());

            foreach (CellText::column($column->type(), $column->physicals(), DATE_RFC3339, 'Y-m-d') as $row => $text) {
                $paths[$row] .= "{$name}=" . ($text === null ? '__HIVE_DEFAULT_PARTITION__' : rawurlencode($text));
            }
        }

        return $paths;
    }

    /**
     * @param array<int, int> $total
     * @param array<int, int> $lanes
     * @return array<int, int>
     */
    private static function sum(array $total, array $lanes): array
    {
        foreach ($lanes as $index => $lane) {
            $total[$index] = (($total[$index] ?? 0) + $lane) & self::LANE;
        }

        return $total;
    }

    /** @param array<int, int> $lanes */
    private function digest(array $lanes): string
    {
        $columns = array_map(static fn(Definition $column): array => [
            $column->name(),
            $column->type()->toString(),
        ], $this->schema->all());

        return hash($this->algorithm->value, serialize([$columns, $lanes]));
    }
}
