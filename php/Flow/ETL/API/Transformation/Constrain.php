<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Operators\Constraint;

/** `DataFrame::constrain()`, waiting for a frame. */
final class Constrain implements Transformation
{
    /** @var array<array-key, Constraint> */
    private readonly array $constraints;

    /**
     * @param Constraint $constraint
     * @param Constraint ...$constraints
     */
    public function __construct(
        private readonly mixed $constraint,
        mixed ...$constraints,
    ) {
        $this->constraints = $constraints;
    }

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->constrain($this->constraint, ...$this->constraints);
    }
}
