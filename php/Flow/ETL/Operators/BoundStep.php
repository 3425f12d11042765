<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

use Flow\ETL\Values\Schema;

/** The transformer that gets the batches, and the schema of what it returns. */
final class BoundStep
{
    public function __construct(
        public readonly Transformer $step,
        public readonly Schema $output,
    ) {}
}
