<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;

/**
 * A verb with its arguments, waiting for a frame. Those that Flow has too have a class each, since scripts name them.
 *
 * @internal
 */
final class Verb implements Transformation
{
    /** @param Closure(DataFrame): DataFrame $apply */
    public function __construct(
        private readonly Closure $apply,
    ) {}

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return ($this->apply)($dataFrame);
    }
}
