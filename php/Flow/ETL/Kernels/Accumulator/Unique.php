<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Accumulator;

use Flow\ETL\Kernels\SeenKeys;
use Flow\Types\Type;
use Flow\Types\Type\Native\IntegerType;

/**
 * Hands another accumulator only the first of each group's equal values.
 *
 * @internal
 */
final class Unique implements NeverNull
{
    private readonly SeenKeys $seen;

    public function __construct(
        Type $type,
        private readonly NeverNull $inner,
    ) {
        $this->seen = new SeenKeys([new IntegerType(), $type]);
    }

    public function add(array $groups, array $values): void
    {
        $newGroups = [];
        $newValues = [];

        foreach ($this->seen->admit([$groups, $values]) as $row) {
            $newGroups[] = $groups[$row];
            $newValues[] = $values[$row];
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
