<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Join;

/** When a left row and a right row belong together. Only the library implements it. */
interface Condition
{
    /**
     * The rows match if every equality of any one list holds.
     *
     * @internal
     * @return non-empty-list<list<Equality>>
     */
    public function alternatives(): array;

    public function toString(): string;
}
