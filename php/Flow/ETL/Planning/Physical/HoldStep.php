<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Physical;

use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Has the native engine run its input ahead of time and keep the rows, for their keys or for a second reader. The
 * PHP engine lets the rows pass.
 *
 * @internal
 */
final class HoldStep extends SchemaKeepingStep
{
    /**
     * @param int $number the same for all the readers of a shared frame
     * @param object $identity as is this
     * @param list<int> $keys the columns that give key filters; none if the frame is shared
     * @param int $mostRows past these, holding is given up
     */
    public function __construct(
        Schema $schema,
        public readonly int $number,
        public readonly object $identity,
        public readonly array $keys,
        public readonly int $mostRows,
    ) {
        parent::__construct($schema);
    }

    public function isShared(): bool
    {
        return $this->keys === [];
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        yield from $batches;
    }

    public function label(): string
    {
        return $this->isShared() ? "Hold: shared frame {$this->number}" : "Hold: input {$this->number}";
    }
}
