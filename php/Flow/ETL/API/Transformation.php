<?php

declare(strict_types=1);

namespace Flow\ETL\API;

/** A reusable chain of verbs, for `with()`, `to_transformation()` and the pipe operator. */
interface Transformation
{
    public function __invoke(DataFrame $dataFrame): DataFrame;
}
