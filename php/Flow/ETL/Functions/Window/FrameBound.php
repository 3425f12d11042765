<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Window;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Time\DateUnit;
use Flow\ETL\Kernels\Window\Frame;
use Flow\Types\Value\Decimals;
use Flow\Types\Value\Preview;

/** One end of a window's frame. */
final class FrameBound
{
    /** @param int|float|string $distance negative before the current row; infinite if unbounded; with a fraction, as text */
    private function __construct(
        /** @internal */
        public readonly int|float|string $distance,
        /** @internal */
        public readonly string $text,
        /** @internal */
        public readonly ?DateUnit $unit = null,
    ) {}

    /** @internal */
    public static function unboundedPreceding(): self
    {
        return new self(-INF, 'unbounded_preceding()');
    }

    /** @internal */
    public static function preceding(int|float $offset, ?string $unit): self
    {
        return self::away('preceding', -1, $offset, $unit);
    }

    /** @internal */
    public static function currentRow(): self
    {
        return new self(0, 'current_row()');
    }

    /** @internal */
    public static function following(int|float $offset, ?string $unit): self
    {
        return self::away('following', 1, $offset, $unit);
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
    public function isUnbounded(): bool
    {
        return is_float($this->distance);
    }

    /** @internal */
    public function requireBefore(self $end, string $user): void
    {
        // A month has no fixed length, so unlike units tell only their side.
        [$from, $to] = $this->unit === $end->unit
            ? [$this->distance, $end->distance]
            : [$this->distance <=> 0, $end->distance <=> 0];

        if ($from > $to || $this->distance === INF || $end->distance === -INF) {
            throw new InvalidArgumentException(
                "A frame from {$this->text} to {$end->text} can hold no row. Give {$user}() the earlier end first.",
            );
        }
    }

    /** @internal */
    public function through(self $end): Frame
    {
        $this->requireBefore($end, 'rowsBetween');

        return new Frame($this->inRows(), $end->inRows());
    }

    private static function away(string $user, int $sign, int|float $offset, ?string $unit): self
    {
        if (!($offset >= 0 && $offset < INF) || $unit !== null && !is_int($offset)) {
            throw new InvalidArgumentException(
                "{$user}() needs an offset of 0 or more"
                . ($unit === null ? '' : ' whole units')
                . ', but got '
                . Preview::of($offset)
                . '.',
            );
        }

        return new self(
            is_int($offset) ? $sign * $offset : Decimals::fromFloat($sign * $offset),
            "{$user}(" . Preview::of($offset) . ($unit === null ? ')' : ", '{$unit}')"),
            $unit === null ? null : DateUnit::named($user, $unit),
        );
    }

    private function inRows(): ?int
    {
        return match (true) {
            $this->isUnbounded() => null,
            // A whole float counts as the integer that it is.
            $this->unit === null && (string) (int) $this->distance === (string) $this->distance
                => (int) $this->distance,
            default => throw new InvalidArgumentException(
                "rowsBetween() counts whole rows, but got {$this->text}. To go by the order's values, use rangeBetween().",
            ),
        };
    }
}
