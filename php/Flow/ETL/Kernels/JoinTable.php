<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

/**
 * The rows of each key, as chains through one list, which takes far less memory than a list for each key.
 *
 * @internal
 */
final class JoinTable
{
    public const END = -1;

    /** @var array<array-key, int> the first row of each key */
    public readonly array $first;

    /** @var array<int, int> for each row, the next one with the same key */
    public readonly array $next;

    /** @param list<int|string|null> $keys */
    public function __construct(array $keys)
    {
        $first = [];
        $next = array_fill(0, count($keys), self::END);

        for ($row = count($keys) - 1; $row >= 0; $row--) {
            $key = $keys[$row];

            if ($key !== null) {
                $next[$row] = $first[$key] ?? self::END;
                $first[$key] = $row;
            }
        }

        $this->first = $first;
        $this->next = $next;
    }

    /** @return list<int> in order */
    public function rows(int|string|null $key): array
    {
        $rows = [];

        for (
            $row = $key === null ? self::END : $this->first[$key] ?? self::END;
            $row !== self::END;
            $row = $this->next[$row]
        ) {
            $rows[] = $row;
        }

        return $rows;
    }
}
