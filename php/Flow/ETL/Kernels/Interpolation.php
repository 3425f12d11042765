<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

use Closure;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Value\Decimals;

/**
 * Finds one quantile among sorted numbers, on the straight line between its two neighbours. NaN is the largest number.
 *
 * @internal
 */
final class Interpolation
{
    /** The fraction in lowest terms, so that the median is a sum divided by two. */
    public readonly int $numerator;

    public readonly int $denominator;

    /** What the fraction's digits were cancelled by. */
    private readonly int $divisor;

    /** @var array<int, array{int, int}> by count, the lower neighbour's place and how far beyond it the quantile is */
    private array $places = [];

    /**
     * @param string $fraction from 0 to 1, with at most 18 decimals
     * @param ?DecimalType $result null for floats
     * @param Closure(string, DecimalType): string $fitted checks a decimal result
     */
    public function __construct(
        private readonly string $fraction,
        private readonly ?DecimalType $result,
        private readonly Closure $fitted,
    ) {
        [$numerator, $denominator] = [(int) str_replace('.', '', $fraction), (int) 10 ** Decimals::scale($fraction)];

        for ([$divisor, $rest] = [$denominator, $numerator]; $rest !== 0;) {
            [$divisor, $rest] = [$rest, $divisor % $rest];
        }

        $this->divisor = $divisor;
        $this->numerator = intdiv($numerator, $divisor);
        $this->denominator = intdiv($denominator, $divisor);
    }

    /**
     * @param list<int|float|string|null> $numbers
     * @return list<int> the positions of those that are not null, from the smallest on
     */
    public function order(array $numbers): array
    {
        $sortable = $this->result === null ? $numbers : Ordering::sortable($this->result, $numbers);
        $present = array_diff_key($sortable, array_flip(array_keys($numbers, null, true)));
        $sorted = array_filter($present, static fn(mixed $number): bool => !\is_float($number) || !is_nan($number));
        asort($sorted, $this->result === null ? SORT_REGULAR : SORT_STRING);

        return array_keys($sorted + $present);
    }

    /**
     * @param positive-int $count
     * @param Closure(int): (int|float|string|null) $nth gives the number that has so many below it
     */
    public function among(int $count, Closure $nth): float|string
    {
        $this->places[$count] ??= $this->place($count);
        [$place, $beyond] = $this->places[$count];
        [$low, $high, $whole] = [$nth($place), $nth($place + (int) ($beyond > 0)), $this->denominator];

        if ($this->result !== null) {
            $sum = Decimals::add(
                Decimals::multiply((string) $low, (string) ($whole - $beyond)),
                Decimals::multiply((string) $high, (string) $beyond),
            );

            return ($this->fitted)(LongDivision::rounded($sum, (string) $whole, $this->result->scale), $this->result);
        }

        // Adding zero leaves one zero, so the result does not depend on how the two sort.
        [$low, $high, $ofLow, $ofHigh] = [
            (float) $low + 0.0,
            (float) $high + 0.0,
            (float) ($whole - $beyond),
            (float) $beyond,
        ];
        $sum = ($low * $ofLow) + ($high * $ofHigh);

        return match (true) {
            $low === $high => $low,
            is_finite($sum) => $sum / $whole,
            default => ($low * ($ofLow / $whole)) + ($high * ($ofHigh / $whole)),
        };
    }

    /** @return array{int, int} the lower neighbour's place, and how far beyond it the quantile is */
    public function place(int $count): array
    {
        $parts = explode('.', Decimals::multiply($this->fraction, (string) ($count - 1)));

        return [(int) $parts[0], intdiv((int) ($parts[1] ?? 0), $this->divisor)];
    }
}
