<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Aggregate\Count as CountFunction;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/**
 * What `count()` puts on top of a frame: one row, with the number in its only column.
 *
 * @internal
 */
final class Count implements Node
{
    public function details(): array
    {
        return [];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return (new Aggregate([], [new CountFunction()]))->steps($input, $afterWrite);
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [];
    }
}
