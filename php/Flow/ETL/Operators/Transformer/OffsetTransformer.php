<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Flow\ETL\Operators\SchemaKeepingStep;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/** @internal */
final class OffsetTransformer extends SchemaKeepingStep
{
    public function __construct(
        Schema $schema,
        public readonly int $offset,
    ) {
        parent::__construct($schema);
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        $toSkip = $this->offset;

        foreach ($batches as $rows) {
            if ($rows->count() > $toSkip) {
                yield $toSkip === 0 ? $rows : $rows->drop($toSkip);
            }

            $toSkip = max(0, $toSkip - $rows->count());
        }
    }

    public function label(): string
    {
        return 'Transformer: OffsetTransformer';
    }
}
