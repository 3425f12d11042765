<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Closure;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Shorthand;

/**
 * A verb that is written with other verbs, once the columns of its inputs are known.
 *
 * @internal
 */
final class Recipe extends Shorthand
{
    /** @param Closure(non-empty-list<LogicalPlan>): LogicalPlan $make */
    public function __construct(
        private readonly string $verb,
        private readonly Closure $make,
    ) {}

    public function details(): array
    {
        return ["Verb: {$this->verb}"];
    }

    public function expand(array $inputs): LogicalPlan
    {
        return ($this->make)($inputs);
    }
}
