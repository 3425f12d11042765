<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

/**
 * How some pairs of numbers spread around their means. Keeping the means stops large values from cancelling.
 *
 * @internal
 */
final class Moments
{
    /** The last three are sums of products of distances from the means. */
    private function __construct(
        private readonly int $count,
        private readonly float $x,
        private readonly float $y,
        private readonly float $xx,
        private readonly float $yy,
        private readonly float $xy,
    ) {}

    /** Null unless both numbers are there. */
    public static function of(mixed $x, mixed $y): ?self
    {
        if (!is_numeric($x) || !is_numeric($y)) {
            return null;
        }

        // An infinity has no distance from itself, and gives NaN.
        [$ofX, $ofY] = [is_finite((float) $x) ? 0.0 : NAN, is_finite((float) $y) ? 0.0 : NAN];

        return new self(1, (float) $x, (float) $y, $ofX, $ofY, $ofX + $ofY);
    }

    public static function merge(self $a, self $b): self
    {
        [$count, $dx, $dy] = [$a->count + $b->count, $b->x - $a->x, $b->y - $a->y];
        $weight = ($a->count * $b->count) / $count;

        return new self(
            $count,
            $a->x + ($dx * ($b->count / $count)),
            $a->y + ($dy * ($b->count / $count)),
            $a->xx + $b->xx + ($dx * $dx * $weight),
            $a->yy + $b->yy + ($dy * $dy * $weight),
            $a->xy + $b->xy + ($dx * $dy * $weight),
        );
    }

    /** Of the first numbers, as a sample. */
    public function deviation(): ?float
    {
        return $this->count < 2 ? null : sqrt($this->xx / ($this->count - 1));
    }

    /** There is none of one pair, or with a constant. */
    public function correlation(): ?float
    {
        $product = $this->xx * $this->yy;
        $spread = is_finite($product) && $product >= PHP_FLOAT_MIN ? sqrt($product) : sqrt($this->xx) * sqrt($this->yy);

        return match (true) {
            $this->count < 2, $spread === 0.0 => null,
            !is_finite($spread) => NAN,
            default => max(-1.0, min(1.0, $this->xy / $spread)),
        };
    }
}
