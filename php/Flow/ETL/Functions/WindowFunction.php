<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

/**
 * Computes a value for each row from the rows around it. Give it to `withColumn()` after calling `over()`. Only the
 * library implements it.
 */
interface WindowFunction
{
    public function over(Window $window): self;
}
