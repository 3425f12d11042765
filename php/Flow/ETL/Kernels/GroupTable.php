<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

use Flow\Types\Type;

/**
 * Numbers groups in order of first appearance. Each key column refines the groups of the columns
 * before it, so no combined key is ever built as text.
 *
 * @internal
 */
final class GroupTable
{
    /** Spreads pairs over the low bits, which are all that PHP's hash of an integer looks at. */
    private const SPREAD = 40_503;

    /** @var list<Dictionary> */
    private array $values = [];

    /** @var list<Dictionary> */
    private array $pairs = [];

    /** @var list<list<mixed>> */
    private array $keys = [];

    /** @var non-negative-int */
    private int $count = 0;

    /** @param non-empty-list<Type> $types */
    public function __construct(
        private readonly array $types,
    ) {
        foreach ($types as $_) {
            $this->values[] = new Dictionary();
            $this->pairs[] = new Dictionary();
            $this->keys[] = [];
        }
    }

    /**
     * @param list<list<mixed>> $columns the physical values of each key column
     * @return list<int> the group of each row
     */
    public function assign(array $columns): array
    {
        $groups = [];

        foreach ($columns as $index => $column) {
            $numbers = $this->values[$index]->number(Keys::of($this->types[$index], $column));
            $groups = $index === 0 ? $numbers : $this->pairs[$index]->number(self::pair($groups, $numbers));
        }

        $count = $this->count;

        foreach ($groups as $row => $group) {
            if ($group === $count) {
                $count++;

                foreach ($columns as $index => $column) {
                    $this->keys[$index][] = $column[$row];
                }
            }
        }

        $this->count = $count;

        return $groups;
    }

    /** @return non-negative-int */
    public function count(): int
    {
        return $this->count;
    }

    /** @return list<list<mixed>> for each key column, the value that each group was first seen with */
    public function keys(): array
    {
        return $this->keys;
    }

    /**
     * @param list<int> $groups
     * @param list<int> $numbers
     * @return list<int>
     */
    private static function pair(array $groups, array $numbers): array
    {
        $pairs = [];

        foreach ($groups as $row => $group) {
            $pairs[] = ($group << 32) | (($numbers[$row] + ($group * self::SPREAD)) & 0xFFFF_FFFF);
        }

        return $pairs;
    }
}
