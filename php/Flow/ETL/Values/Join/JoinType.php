<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Join;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

enum JoinType: string
{
    case left = 'left';
    case inner = 'inner';
    case right = 'right';
    case full = 'full';

    /** The left rows that have no match. */
    case left_anti = 'left_anti';

    /** The left rows that have a match, once each. */
    case left_semi = 'left_semi';

    /** @internal */
    public static function of(string|self $type): self
    {
        return $type instanceof self
            ? $type
            : self::tryFrom($type) ?? throw new InvalidArgumentException(sprintf(
                'There is no join of type "%s". Choose one of: %s.',
                $type,
                implode(', ', array_map(static fn(self $case): string => $case->value, self::cases())),
            ));
    }

    /** @internal */
    public function keepsUnmatchedLeft(): bool
    {
        return $this === self::left || $this === self::full || $this === self::left_anti;
    }

    /** @internal */
    public function keepsUnmatchedRight(): bool
    {
        return $this === self::right || $this === self::full;
    }

    /** @internal Whether a row of either side counts only if it has a match. */
    public function dropsUnmatched(): bool
    {
        return $this === self::inner || $this === self::left_semi;
    }

    /** @internal */
    public function hasRightColumns(): bool
    {
        return $this !== self::left_anti && $this !== self::left_semi;
    }
}
