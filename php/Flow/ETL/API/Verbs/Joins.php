<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Flow\ETL\API\Config\Algorithm\AlgorithmBuilder;
use Flow\ETL\API\Config\Algorithm\JoinAlgorithmBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\IO\Extractor\ExtractorFactory;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\JoinEach;
use Flow\ETL\Values\Join\JoinType;

/**
 * The verbs of DataFrame that bring in rows from elsewhere.
 *
 * @internal
 */
trait Joins
{
    /**
     * A row for each matching pair, in left order while the right side fits in memory. So the smaller frame should be
     * the right one. It runs as part of this frame, with this frame's backend.
     */
    public function join(
        DataFrame $dataFrame,
        Expression $on,
        string|JoinType $type = JoinType::left,
        ?JoinAlgorithmBuilder $algorithm = null,
    ): DataFrame {
        return $this->joinedBy(new Join($on, JoinType::of($type), $this->budget('join', $algorithm)), $dataFrame);
    }

    /**
     * Joins each batch with the rows that the factory gives for it. The columns are known only once the frame runs,
     * so `schema()` throws, and a trigger reads the first batch as soon as it is called.
     */
    public function joinEach(
        ExtractorFactory $factory,
        Expression $on,
        string|JoinType $type = JoinType::left,
    ): DataFrame {
        return $this->then(new JoinEach($factory, $on, JoinType::of($type), $this->budget('join')));
    }

    /** Pairs every row with every row of the other frame. */
    public function crossJoin(DataFrame $dataFrame, string $prefix = ''): DataFrame
    {
        return $this->join($dataFrame, new Expression(null, $prefix), JoinType::inner);
    }

    abstract private function joinedBy(Join $join, DataFrame $right): DataFrame;

    abstract private function then(Node $node): DataFrame;

    /** @param 'sort'|'join'|'groupBy'|'repartition' $verb */
    abstract private function budget(string $verb, ?AlgorithmBuilder $algorithm = null): Budget;
}
