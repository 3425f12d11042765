<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\Choice\Coalesce;
use Flow\ETL\Functions\Choice\Exists;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\Logic\Not;
use Flow\ETL\Functions\ScalarFunction;

/**
 * @internal
 * @require-implements ScalarFunction
 */
trait LogicMethods
{
    public function and(ScalarFunction $function): All
    {
        return new All($this, $function);
    }

    public function andNot(ScalarFunction $function): All
    {
        return new All($this, new Not($function));
    }

    public function or(ScalarFunction $function): Any
    {
        return new Any($this, $function);
    }

    public function orNot(ScalarFunction $function): Any
    {
        return new Any($this, new Not($function));
    }

    public function coalesce(mixed ...$params): Coalesce
    {
        return new Coalesce($this, ...array_values($params));
    }

    public function exists(): Exists
    {
        return new Exists($this);
    }
}
