<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Physical;

use Fiber;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * The source of a branch's plan. It waits for BranchStep to hand it each batch.
 *
 * @internal
 */
final class BranchInlet implements Extractor
{
    public function __construct(
        private readonly Schema $schema,
    ) {}

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        do {
            /** @var ?Rows $rows */
            $rows = Fiber::suspend(self::class);
            $signal = $rows === null ? Signal::STOP : yield $rows;
        } while ($signal !== Signal::STOP);
    }

    public function isRepeatable(): bool
    {
        return false;
    }

    public function schema(): Schema
    {
        return $this->schema;
    }

    public function statistics(): Statistics
    {
        return new Statistics();
    }

    public function withSchema(Schema $schema): static
    {
        return new self($schema);
    }
}
