<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Stands for the rows of a branch while its transformation is applied. Only its schema can be asked for.
 *
 * @internal
 */
final class BranchInput implements SortedSource
{
    /** @param Closure(): Schema $schema */
    public function __construct(
        private readonly Closure $schema,
        private readonly bool $isSorted = false,
    ) {}

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        throw new InvalidLogicException(
            'The rows of a branch pass by only once, so its transformation cannot run the frame that it is given, or join with it. Do that before write().',
        );
    }

    public function isRepeatable(): bool
    {
        return false;
    }

    public function isSorted(): bool
    {
        return $this->isSorted;
    }

    public function schema(): Schema
    {
        return ($this->schema)();
    }

    public function statistics(): Statistics
    {
        return new Statistics();
    }

    public function withSchema(Schema $schema): static
    {
        return new self(static fn(): Schema => $schema);
    }
}
