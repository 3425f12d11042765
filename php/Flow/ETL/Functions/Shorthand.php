<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\Types\Type;

/**
 * A function that `settle()` always rewrites into others, so that no backend needs a kernel for it.
 *
 * @internal
 */
abstract class Shorthand extends BuiltinFunction
{
    final public function evaluate(Batch $batch): array
    {
        return $batch->evaluate($this->settle());
    }

    final public function returns(): Type
    {
        return $this->settle()->returns();
    }
}
