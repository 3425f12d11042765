<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/** @internal */
final class LimitTransformer extends SchemaKeepingStep
{
    /** @param bool $drains whether to go on reading past the limit, because a write upstream must get every row */
    public function __construct(
        Schema $schema,
        public readonly int $limit,
        public readonly bool $drains,
    ) {
        parent::__construct($schema);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        $wanted = $this->limit;

        if ($wanted === 0 && !$this->drains) {
            return;
        }

        foreach ($batches as $rows) {
            if ($wanted > 0) {
                yield $rows->count() > $wanted ? $rows->take($wanted) : $rows;

                $wanted -= $rows->count();
            }

            if ($wanted <= 0 && !$this->drains) {
                return;
            }
        }
    }

    public function label(): string
    {
        return 'Transformer: LimitTransformer';
    }
}
