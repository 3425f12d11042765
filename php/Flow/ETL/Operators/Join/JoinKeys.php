<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Join;

use Flow\ETL\Kernels\RowKeys;
use Flow\ETL\Values\Rows;

/**
 * The columns that must be equal, by position. The two columns of a key have the same type.
 *
 * @internal
 */
final class JoinKeys
{
    /**
     * @param list<int> $left
     * @param list<int> $right
     * @param list<int> $nullSafe the places among them where null equals null
     */
    public function __construct(
        public readonly array $left = [],
        public readonly array $right = [],
        public readonly array $nullSafe = [],
    ) {}

    public function with(int $left, int $right, bool $isNullSafe): self
    {
        return new self(
            [...$this->left, $left],
            [...$this->right, $right],
            [
                ...$this->nullSafe,
                ...($isNullSafe ? [count($this->left)] : []),
            ],
        );
    }

    public function mirrored(): self
    {
        return new self($this->right, $this->left, $this->nullSafe);
    }

    /** @return list<int|string|null> null for a row that matches nothing */
    public function ofLeft(Rows $rows): array
    {
        return RowKeys::matching($rows, $this->left, $this->nullSafe);
    }

    /** @return list<int|string|null> */
    public function ofRight(Rows $rows): array
    {
        return RowKeys::matching($rows, $this->right, $this->nullSafe);
    }
}
