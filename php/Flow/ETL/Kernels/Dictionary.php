<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

/**
 * Numbers distinct keys from 0, in order of first appearance. Null is a key like any other.
 *
 * @internal
 */
final class Dictionary
{
    /** @var array<array-key, int> */
    private array $numbers = [];

    private ?int $null = null;

    private int $next = 0;

    /**
     * @param list<int|string|null> $keys
     * @return list<int>
     */
    public function number(array $keys): array
    {
        $numbers = [];

        foreach ($keys as $key) {
            $numbers[] = $key === null ? ($this->null ??= $this->next++) : ($this->numbers[$key] ??= $this->next++);
        }

        return $numbers;
    }
}
