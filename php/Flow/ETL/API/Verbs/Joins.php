<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Flow\ETL\API\Config\Algorithm\JoinAlgorithmBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Planning\Logical\Node\Join;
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
        return $this->then(new Join($dataFrame->plan, $on, JoinType::of($type), $this->budget('join', $algorithm)));
    }

    /** Pairs every row with every row of the other frame. */
    public function crossJoin(DataFrame $dataFrame, string $prefix = ''): DataFrame
    {
        return $this->join($dataFrame, new Expression(null, $prefix), JoinType::inner);
    }
}
