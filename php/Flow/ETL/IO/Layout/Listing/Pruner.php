<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Exception;
use Flow\ETL\IO\Layout\Partition\PartitionValue;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\PhpColumn;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/**
 * Applies a path filter to the entries of a listing, once for each distinct set of values.
 *
 * @internal
 */
final class Pruner
{
    /** @var array<int, array<string, bool>> by conjunct, then by the values that it read */
    private array $verdicts = [];

    public function __construct(
        private readonly PathFilter $filter,
        private readonly Schema $partitions,
    ) {}

    /**
     * @param array<array-key, int> $depths the depth at which each column's value is known
     *
     * @return ?list<string> the columns that directories() reads at this depth; null if it keeps all
     */
    public function columnsAt(int $depth, array $depths): ?array
    {
        $due = $this->conjunctsAt($depth, $depths);

        return $due === [] ? null : array_merge(...$due);
    }

    /**
     * @param list<Entry> $directories one level of a walk
     * @param array<array-key, int> $depths the depth at which each column's value is known
     *
     * @return list<Entry>
     */
    public function directories(array $directories, array $depths): array
    {
        foreach ($directories === []
            ? []
            : $this->conjunctsAt($directories[0]->depth, $depths) as $conjunct => $columns) {
            try {
                $directories = $this->keep($directories, $conjunct, $columns);
            } catch (Exception) {
                // The directory at fault may hold no file that an earlier conjunct lets through. If it does, files()
                // meets the same error and throws it.
                $directories = array_values(array_filter($directories, fn(Entry $directory): bool => $this->mayMatch(
                    $directory,
                    $conjunct,
                    $columns,
                )));
            }
        }

        return $directories;
    }

    /**
     * @param list<Entry> $files
     *
     * @return list<Entry>
     */
    public function files(array $files): array
    {
        foreach ($this->filter->columns() as $conjunct => $columns) {
            $files = $this->keep($files, $conjunct, $columns);
        }

        return $files;
    }

    /**
     * @param array<array-key, int> $depths
     *
     * @return array<int, list<string>> the columns of those whose last value becomes known at this depth
     */
    private function conjunctsAt(int $depth, array $depths): array
    {
        $depthOf = static fn(string $column): int => $depths[$column];

        return array_filter(
            $this->filter->columns(),
            static fn(array $columns): bool => max([0, ...array_map($depthOf, $columns)]) === $depth,
        );
    }

    /**
     * @param list<Entry> $entries
     * @param list<string> $columns
     *
     * @return list<bool>
     */
    private function evaluate(array $entries, int $conjunct, array $columns): array
    {
        $definitions = array_map($this->partitions->get(...), array_values(array_unique($columns)));
        $values = array_map(
            static fn(Definition $column): Column => new PhpColumn($column->type(), array_map(
                static fn(Entry $entry): mixed => PartitionValue::fromText(
                    $column,
                    $entry->partitions[$column->name()] ?? null,
                    $entry->path,
                ),
                $entries,
            )),
            $definitions,
        );

        return $this->filter->matches($conjunct, Rows::of(new Schema(...$definitions), $values, count($entries)));
    }

    /**
     * @param list<Entry> $entries
     * @param list<string> $columns
     *
     * @return list<Entry>
     */
    private function keep(array $entries, int $conjunct, array $columns): array
    {
        $read = array_flip($columns);
        $keys = array_map(static fn(Entry $entry): string => serialize(array_intersect_key(
            $entry->partitions,
            $read,
        )), $entries);
        $verdicts = $this->verdicts[$conjunct] ?? [];
        $unseen = array_diff_key(array_combine($keys, $entries), $verdicts);

        if ($unseen !== []) {
            $verdicts += array_combine(
                array_keys($unseen),
                $this->evaluate(array_values($unseen), $conjunct, $columns),
            );
            $this->verdicts[$conjunct] = $verdicts;
        }

        return array_values(array_filter(
            $entries,
            static fn(int $index): bool => $verdicts[$keys[$index]],
            ARRAY_FILTER_USE_KEY,
        ));
    }

    /** @param list<string> $columns */
    private function mayMatch(Entry $directory, int $conjunct, array $columns): bool
    {
        try {
            return $this->keep([$directory], $conjunct, $columns) !== [];
        } catch (Exception) {
            return true;
        }
    }
}
