<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Join;

use Flow\ETL\Functions\ScalarFunction;

/** When a left row and a right row belong together. Only the library implements it. */
interface Condition
{
    /**
     * @internal
     * @return non-empty-list<Condition> those that must all hold
     */
    public function conjuncts(): array;

    /**
     * @internal
     * @return non-empty-list<Equality> all that it is made of
     */
    public function equalities(): array;

    /**
     * @internal
     * @param array<array-key, string> $rightNames what the expression calls each right column
     */
    public function toFunction(array $rightNames): ScalarFunction;

    /**
     * @internal
     * @param array<array-key, string> $left the new names of some columns, by their old ones
     * @param array<array-key, string> $right
     */
    public function renamed(array $left, array $right): self;

    public function toString(): string;
}
