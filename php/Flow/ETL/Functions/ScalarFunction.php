<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\Types\Type;

/** Computes one value for each row. Use the ScalarFunctionChain trait to get `equals()`, `plus()` and the rest. */
interface ScalarFunction
{
    /** One value for each row, of the type that `returns()` names. */
    public function eval(Rows $rows, Backend $backend): Column;

    /** An optional type if the result can be null. Asked only after the children are resolved. */
    public function returns(): Type;

    /** @return list<ScalarFunction> */
    public function children(): array;

    /**
     * A copy with these children. The planner uses it to hand over resolved ones.
     *
     * @param list<ScalarFunction> $children
     */
    public function withChildren(array $children): static;

    /** Whether the types of all columns below are known. */
    public function resolved(): bool;

    /** Whether the same row always gives the same value. */
    public function deterministic(): bool;
}
