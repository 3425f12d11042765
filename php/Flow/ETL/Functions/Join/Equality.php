<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Join;

use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;

/**
 * A left column equals a right column. Null equals nothing.
 *
 * @internal
 */
final class Equality implements Condition
{
    public readonly string $left;

    public readonly string $right;

    /** @param bool $strict whether values of different types differ, where `equals()` would convert one */
    public function __construct(
        string|Reference $left,
        string|Reference $right,
        public readonly bool $strict = false,
    ) {
        $this->left = ColumnReference::of($left)->to();
        $this->right = ColumnReference::of($right)->to();
    }

    public function alternatives(): array
    {
        return [[$this]];
    }

    public function toString(): string
    {
        return $this->left . ($this->strict ? ' === ' : ' = ') . $this->right;
    }
}
