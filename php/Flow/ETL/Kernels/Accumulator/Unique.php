<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

use Flow\ETL\Kernels\Keys;
use Flow\Types\Type;

/**
 * Hands another accumulator only the first of each group's equal values.
 *
 * @internal
 */
final class Unique implements Growing, NeverNull
{
    /** @var array<array-key, true> */
    private array $seen = [];

    public function __construct(
        private readonly Type $type,
        private readonly NeverNull $inner,
    ) {}

    public function add(array $groups, array $values): void
    {
        $newGroups = [];
        $newValues = [];

        foreach (Keys::of($this->type, $values) as $row => $key) {
            $pair = $key === null ? $groups[$row] : "{$groups[$row]}:{$key}";

            if (!isset($this->seen[$pair])) {
                $this->seen[$pair] = true;
                $newGroups[] = $groups[$row];
                $newValues[] = $values[$row];
            }
        }

        $this->inner->add($newGroups, $newValues);
    }

    public function results(): array
    {
        return $this->inner->results();
    }

    public function blank(): mixed
    {
        return $this->inner->blank();
    }
}
