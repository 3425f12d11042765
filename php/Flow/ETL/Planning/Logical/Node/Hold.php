<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Physical\HoldStep;
use Flow\ETL\Values\Schema;

/**
 * An input of a join that runs early, so that its keys can filter other inputs.
 *
 * @internal
 */
final class Hold implements Node
{
    /**
     * @param int $number its place in the order chosen
     * @param non-empty-list<string> $keys
     * @param int $mostRows with more, its keys are not worth waiting for
     */
    public function __construct(
        private readonly int $number,
        private readonly array $keys,
        private readonly int $mostRows,
    ) {}

    public function details(): array
    {
        return ["Runs early: as input {$this->number}", 'Keys: ' . implode(', ', $this->keys)];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        return [new HoldStep(
            $input,
            $this->number,
            $this,
            array_map($input->indexOf(...), $this->keys),
            $this->mostRows,
        )];
    }

    public function needs(array $wanted, Schema $input): array
    {
        return [...$wanted, ...$this->keys];
    }
}
