<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Window;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Kernels\Window\Frame;

/** One end of a window's frame. */
final class FrameBound
{
    /** @param int|float $distance in rows from the current one, negative before it; infinite if unbounded */
    private function __construct(
        private readonly int|float $distance,
        private readonly string $text,
    ) {}

    /** @internal */
    public static function unboundedPreceding(): self
    {
        return new self(-INF, 'unbounded_preceding()');
    }

    /** @internal */
    public static function preceding(int $offset): self
    {
        return new self(-self::rows('preceding', $offset), "preceding({$offset})");
    }

    /** @internal */
    public static function currentRow(): self
    {
        return new self(0, 'current_row()');
    }

    /** @internal */
    public static function following(int $offset): self
    {
        return new self(self::rows('following', $offset), "following({$offset})");
    }

    /** @internal */
    public static function unboundedFollowing(): self
    {
        return new self(INF, 'unbounded_following()');
    }

    /** @internal */
    public static function rows(string $user, int $offset): int
    {
        return $offset >= 0
            ? $offset
            : throw new InvalidArgumentException("{$user}() needs an offset of 0 or more rows, but got {$offset}.");
    }

    /** @internal */
    public function through(self $end): Frame
    {
        if ($this->distance > $end->distance || $this->distance === INF || $end->distance === -INF) {
            throw new InvalidArgumentException(
                "A frame from {$this->text} to {$end->text} can hold no row. Give rowsBetween() the earlier end first.",
            );
        }

        return new Frame(
            is_int($this->distance) ? $this->distance : null,
            is_int($end->distance) ? $end->distance : null,
        );
    }
}
