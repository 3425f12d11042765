<?php

declare(strict_types=1);

namespace Flow\ETL\API;

/** Several transformations as one. They are applied in the order given. */
final class Transformations implements Transformation
{
    /** @var list<Transformation> */
    public readonly array $transformations;

    public function __construct(Transformation ...$transformations)
    {
        $this->transformations = array_values($transformations);
    }

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return array_reduce(
            $this->transformations,
            static fn(DataFrame $frame, Transformation $next): DataFrame => $next($frame),
            $dataFrame,
        );
    }
}
