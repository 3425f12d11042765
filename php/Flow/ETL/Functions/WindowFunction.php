<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

/** Computes a value for each row from the rows around it, once it has a window. Only the library implements it. */
interface WindowFunction
{
    public function over(Window $window): self;
}
