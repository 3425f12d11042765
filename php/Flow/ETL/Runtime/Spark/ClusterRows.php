<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark;

use Closure;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Stands in the local plan for a subtree that runs on the cluster.
 *
 * @internal
 */
final class ClusterRows implements Extractor
{
    /** @var ?Closure(): Generator<int, Rows> set once there is a scan to report progress for */
    public ?Closure $run = null;

    public function __construct(
        private readonly Schema $schema,
    ) {}

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        foreach ($this->run === null ? [] : ($this->run)() as $rows) {
            $signal = yield $rows;

            if ($signal === Signal::STOP) {
                return;
            }
        }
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
