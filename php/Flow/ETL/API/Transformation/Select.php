<?php

declare(strict_types=1);

namespace Flow\ETL\API\Transformation;

use Flow\ETL\API\Arguments;
use Flow\ETL\API\DataFrame;
use Flow\ETL\API\Transformation;
use Flow\ETL\Functions\Reference\References;
use Flow\ETL\Functions\ScalarFunction;

/** `DataFrame::select()`, waiting for a frame. */
final class Select implements Transformation
{
    /** @var list<ScalarFunction> */
    private readonly array $columns;

    /** @param string|ScalarFunction|References|array<array-key, string|ScalarFunction> ...$columns */
    public function __construct(mixed ...$columns)
    {
        $this->columns = Arguments::expressions('select', Arguments::flat($columns));
    }

    public function __invoke(DataFrame $dataFrame): DataFrame
    {
        return $dataFrame->select($this->columns);
    }
}
