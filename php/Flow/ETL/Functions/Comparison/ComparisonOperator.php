<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Comparison;

/** @internal */
enum ComparisonOperator: string
{
    case equals = '=';
    case notEquals = '!=';
    case lessThan = '<';
    case lessThanEqual = '<=';
    case greaterThan = '>';
    case greaterThanEqual = '>=';
    case same = 'IS NOT DISTINCT FROM';
    case notSame = 'IS DISTINCT FROM';

    /** @return array<int, bool> the answer for each sign of left compared with right */
    public function answers(): array
    {
        return array_combine([-1, 0, 1], match ($this) {
            self::equals, self::same => [false, true, false],
            self::notEquals, self::notSame => [true, false, true],
            self::lessThan => [true, false, false],
            self::lessThanEqual => [true, true, false],
            self::greaterThan => [false, false, true],
            self::greaterThanEqual => [false, true, true],
        });
    }

    public function orders(): bool
    {
        return $this !== self::equals && $this !== self::notEquals && !$this->isStrict();
    }

    /** Whether null is an ordinary value and nothing is converted. */
    public function isStrict(): bool
    {
        return $this === self::same || $this === self::notSame;
    }
}
