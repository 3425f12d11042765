<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Physical\HoldStep;
use Flow\ETL\Values\Schema;

/**
 * Stands on each copy of a frame that is computed only once.
 *
 * @internal
 */
final class Share implements Node
{
    /** @param ?list<string> $columns those that any of its readers uses; null while that is being found out */
    public function __construct(
        public readonly int $number,
        private readonly ?array $columns = null,
    ) {}

    public function details(): array
    {
        return ["Computed once: as shared frame {$this->number}"];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        $prune = Projection::prune($input, $this->columns ?? $input->names());

        return [$prune, new HoldStep($prune->output(), $this->number, $this, [], PHP_INT_MAX)];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $this->columns ?? $wanted;
    }
}
