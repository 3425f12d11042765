<?php

declare(strict_types=1);

namespace Flow\ETL\API\Config;

use Flow\ETL\API\Config\Algorithm\AlgorithmBuilder;
use Flow\ETL\API\Config\Algorithm\BucketingAlgorithmBuilder;
use Flow\ETL\API\Config\Algorithm\JoinAlgorithmBuilder;
use Flow\ETL\API\Config\Algorithm\SortAlgorithmBuilder;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\Operators\Spill\Budget;

/**
 * The algorithms that a verb uses when it is given none.
 *
 * @internal
 */
trait AlgorithmOptions
{
    /** @var array<'sort'|'join'|'groupBy'|'repartition', AlgorithmBuilder> */
    private array $algorithms = [];

    /** The algorithm of every `sortBy()` that is given none. */
    public function sort(SortAlgorithmBuilder $algorithm): static
    {
        $this->algorithms['sort'] = $algorithm;

        return $this;
    }

    /** The algorithm of every join that is given none. */
    public function join(JoinAlgorithmBuilder $algorithm): static
    {
        $this->algorithms['join'] = $algorithm;

        return $this;
    }

    /** The algorithm of `dropDuplicates()`, and of every `groupBy()` that is given none. */
    public function groupBy(BucketingAlgorithmBuilder $algorithm): static
    {
        $this->algorithms['groupBy'] = $algorithm;

        return $this;
    }

    /** The algorithm of `repartition()` and of windows. */
    public function repartition(BucketingAlgorithmBuilder $algorithm): static
    {
        $this->algorithms['repartition'] = $algorithm;

        return $this;
    }

    /** @return array<string, Budget> */
    private function budgets(Resources $resources): array
    {
        return array_map(
            static fn(AlgorithmBuilder $algorithm): Budget => $algorithm->build($resources->memoryBytes),
            $this->algorithms,
        );
    }
}
