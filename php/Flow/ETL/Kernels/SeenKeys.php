<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

use Flow\Types\Type;

/**
 * A set of keys, each of one or more columns. Null is a value like any other.
 *
 * @internal
 */
final class SeenKeys
{
    /** @var array<string, true> */
    private array $seen = [];

    /** @param non-empty-list<Type> $types */
    public function __construct(
        private readonly array $types,
    ) {}

    /**
     * Adds the keys.
     *
     * @param list<list<mixed>> $columns the physical values of each key column
     * @return list<int> the rows whose key was new
     */
    public function admit(array $columns): array
    {
        $rows = [];

        foreach ($this->encode($columns) as $row => $key) {
            if (!isset($this->seen[$key])) {
                $this->seen[$key] = true;
                $rows[] = $row;
            }
        }

        return $rows;
    }

    /**
     * @param list<list<mixed>> $columns
     * @return list<int> the rows whose key is not in the set, which stays as it is
     */
    public function unknown(array $columns): array
    {
        return array_keys(array_filter($this->encode($columns), fn(string $key): bool => !isset($this->seen[$key])));
    }

    /**
     * @param list<list<mixed>> $columns
     * @return array<int, string>
     */
    private function encode(array $columns): array
    {
        $encoded = [];

        foreach ($columns as $index => $column) {
            foreach (Keys::of($this->types[$index], $column) as $row => $key) {
                // The length tells where a text ends, whatever bytes it holds.
                $encoded[$row] = ($encoded[$row] ?? '') . (\is_string($key) ? \strlen($key) . ":{$key}" : "{$key};");
            }
        }

        return $encoded;
    }
}
