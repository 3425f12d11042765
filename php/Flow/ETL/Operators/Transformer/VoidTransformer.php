<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Foundation\Generators;
use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Values\Column\Backend;
use Generator;

/**
 * Reads all of its input and gives nothing.
 *
 * @internal
 */
final class VoidTransformer extends SchemaKeepingStep
{
    public function run(iterable $batches, Backend $backend): Generator
    {
        iterator_count(Generators::relayed($batches));

        yield from [];
    }

    public function label(): string
    {
        return 'Transformer: VoidTransformer';
    }
}
