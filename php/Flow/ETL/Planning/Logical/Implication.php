<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Closure;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\Logic\Connective;
use Flow\ETL\Functions\ScalarFunction;

/**
 * Finds what a condition says of some of its columns alone: `(a AND x) OR (b AND y)` implies `a OR b`.
 *
 * @internal
 */
final class Implication
{
    /**
     * @param Closure(ScalarFunction): bool $isUsable whether a part of the condition may stand in the result
     * @return ?ScalarFunction true wherever the condition is; null if nothing follows from it
     */
    public static function of(ScalarFunction $condition, Closure $isUsable): ?ScalarFunction
    {
        if (!$condition instanceof Connective) {
            return $isUsable($condition) ? $condition : null;
        }

        $implied = [];

        foreach ($condition->operands as $operand) {
            $part = self::of($operand, $isUsable);

            if ($part !== null) {
                $implied[] = $part;
            } elseif ($condition instanceof Any) {
                return null;
            }
        }

        return count($implied) > 1 ? $condition->withChildren($implied) : $implied[0] ?? null;
    }
}
