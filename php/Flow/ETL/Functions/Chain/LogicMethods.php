<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Chain;

use Flow\ETL\Functions\BuiltinFunction;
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
    /**
     * Three-valued AND; the other condition is evaluated only where this one is not false.
     *
     * @param ScalarFunction $function
     */
    public function and(mixed $function): BuiltinFunction
    {
        return new All($this, $function);
    }

    /**
     * The same as `and(not($function))`.
     *
     * @param ScalarFunction $function
     */
    public function andNot(mixed $function): BuiltinFunction
    {
        return new All($this, new Not($function));
    }

    /**
     * Three-valued OR; the other condition is evaluated only where this one is not true.
     *
     * @param ScalarFunction $function
     */
    public function or(mixed $function): BuiltinFunction
    {
        return new Any($this, $function);
    }

    /**
     * The same as `or(not($function))`.
     *
     * @param ScalarFunction $function
     */
    public function orNot(mixed $function): BuiltinFunction
    {
        return new Any($this, new Not($function));
    }

    /** This value or, where it is null, the first of the others that is not. */
    public function coalesce(mixed ...$params): BuiltinFunction
    {
        return new Coalesce($this, ...array_values($params));
    }

    /** Whether a column or an `array_get()` path is there, or any other expression can be computed. */
    public function exists(): BuiltinFunction
    {
        return new Exists($this);
    }
}
