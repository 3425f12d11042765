<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels\Window;

use Closure;
use Flow\ETL\Kernels\Accumulator\Total;
use Flow\ETL\Kernels\Moments;
use Flow\ETL\Kernels\Ordering;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Value\Decimals;
use Generator;

/**
 * Aggregates the frame of every row in linear time, whatever its width.
 *
 * Frames seldom move back, and then start afresh. So each is split at a pivot row: the part before the pivot is looked up in
 * totals that were computed backwards from it, and the part after it is a running total. Once a frame
 * starts past the pivot, its end becomes the new one. Nothing is ever subtracted, so a huge value or a NaN
 * leaves no trace in the frames that do not hold it.
 *
 * @internal
 */
final class FrameAggregates
{
    /**
     * @param list<int> $starts for each row, the first row of its frame
     * @param list<int> $ends and the first row after it
     */
    public function __construct(
        private readonly array $starts,
        private readonly array $ends,
    ) {}

    /**
     * @param list<mixed> $values
     * @return list<int> of the values that are not null
     */
    public function counts(array $values): array
    {
        $before = [0];
        $counts = [];

        foreach (array_keys($values) as $row) {
            $before[] = $before[$row] + ($values[$row] === null ? 0 : 1);
        }

        foreach ($this->starts as $row => $start) {
            $counts[] = $before[$this->ends[$row]] - $before[$start];
        }

        return $counts;
    }

    /**
     * @param list<mixed> $values
     * @param list<mixed> $ranks of this type: what is compared in place of each value
     * @return list<mixed> the first of equal ones
     */
    public function extremes(Type $type, array $values, array $ranks, bool $largest): array
    {
        $sortable = Ordering::sortable($type, $ranks);
        $kind = ColumnKind::of($type) === ColumnKind::Decimal ? ColumnKind::String : ColumnKind::of($type);
        $better = $largest ? 1 : -1;

        return $this->picks($values, $ranks, static fn(int $earlier, int $later): int => Ordering::signs(
            $kind,
            [$sortable[$later]],
            [$sortable[$earlier]],
            1,
        )[0] === $better
                ? $later
                : $earlier);
    }

    /**
     * @param list<mixed> $values
     * @return list<mixed> the first or the last of each frame
     */
    public function edges(array $values, bool $last, bool $ignoresNulls): array
    {
        return $this->picks($values, $ignoresNulls ? $values : array_keys($values), static fn(
            int $earlier,
            int $later,
        ): int => $last ? $later : $earlier);
    }

    /**
     * @param list<mixed> $xs
     * @param list<mixed> $ys
     * @param Closure(Moments): ?float $finish
     * @return list<?float>
     */
    public function spreads(array $xs, array $ys, Closure $finish): array
    {
        $results = [];

        foreach ($this->fold(array_map(Moments::of(...), $xs, $ys), Moments::merge(...)) as $moments) {
            $results[] = $moments === null ? null : $finish($moments);
        }

        return $results;
    }

    /**
     * @param list<mixed> $values
     * @return list<mixed> what the accumulator would give for each frame
     */
    public function totals(Total $total, array $values): array
    {
        /** @var list<int|float|string|null> $numbers */
        $numbers = $values;
        $sums = $total->isExact ? $this->exactSums($numbers) : $this->floatSums($numbers);
        $results = [];

        foreach ($this->counts($numbers) as $row => $count) {
            $sum = $sums[$row];
            $results[] = match (true) {
                $sum === null => null,
                // Rounding an average is costly, and many rows can share a frame.
                $row > 0
                    && $this->starts[$row] === $this->starts[$row - 1]
                    && $this->ends[$row] === $this->ends[$row - 1]
                    => $results[$row - 1],
                default => ($total->finish)($sum, $count),
            };
        }

        return $results;
    }

    /**
     * @param list<mixed> $values
     * @param list<mixed> $present null for a row that does not count
     * @param Closure(int, int): int $choose between an earlier row and a later one
     * @return list<mixed>
     */
    private function picks(array $values, array $present, Closure $choose): array
    {
        $rows = array_map(static fn(int $row): ?int => $present[$row] === null ? null : $row, array_keys($present));

        return array_map(
            static fn(?int $row): mixed => $row === null ? null : $values[$row],
            iterator_to_array($this->fold($rows, $choose), preserve_keys: false),
        );
    }

    /**
     * @param list<int|float|string|null> $numbers
     * @return list<int|float|string|null>
     */
    private function exactSums(array $numbers): array
    {
        $terms = array_map(static fn(int|float|string|null $number): int|float|string|null => is_float($number)
            && is_finite($number)
                ? Decimals::fromFloat($number)
                : $number, $numbers);

        $sums = $this->fold($terms, static fn(
            int|float|string $left,
            int|float|string $right,
        ): int|float|string => match (true) {
            \is_int($left) && \is_int($right) && abs((float) $left + $right) < (2.0 ** 62) => $left + $right,
            // What is still a float is an infinity or NaN, beside which no finite number counts.
            \is_float($left) || \is_float($right) => (\is_float($left) ? $left : 0.0)
                + (\is_float($right) ? $right : 0.0),
            default => Decimals::add((string) $left, (string) $right),
        });

        return iterator_to_array($sums, preserve_keys: false);
    }

    /**
     * @param list<int|float|string|null> $numbers
     * @return list<?float>
     */
    private function floatSums(array $numbers): array
    {
        $sums = [];

        foreach ($this->fold($numbers, self::addCompensated(...)) as $sum) {
            [1 => $total, 2 => $lost] = self::pair($sum ?? 0.0);
            $sums[] = $sum === null ? null : $total + (is_finite($total) ? $lost : 0.0);
        }

        return $sums;
    }

    /** Neumaier's addition. A wide frame holds many partial sums, so each is packed: as an array it is four times the size. */
    private static function addCompensated(int|float|string $left, int|float|string $right): string
    {
        [1 => $a, 2 => $lostLeft] = self::pair($left);
        [1 => $b, 2 => $lostRight] = self::pair($right);
        $total = $a + $b;

        return pack(
            'd2',
            $total,
            $lostLeft + $lostRight + (\abs($a) >= \abs($b) ? $a - $total + $b : $b - $total + $a),
        );
    }

    /** @return array{1: float, 2: float} a total, and what its additions rounded away */
    private static function pair(int|float|string $sum): array
    {
        /** @var array{1: float, 2: float} */
        return \is_string($sum) ? unpack('d2', $sum) : [1 => (float) $sum, 2 => 0.0];
    }

    /**
     * @template T
     * @param list<?T> $terms nulls are skipped
     * @param Closure(T, T): T $combine associative; gets the earlier part first
     * @return Generator<int, ?T>
     */
    private function fold(array $terms, Closure $combine): Generator
    {
        $toPivot = [];
        $fromPivot = null;
        $pivot = 0;
        $next = 0;

        foreach ($this->starts as $row => $start) {
            $end = $this->ends[$row];

            if ($row > 0 && ($start < $this->starts[$row - 1] || $end < $this->ends[$row - 1])) {
                [$toPivot, $fromPivot, $pivot, $next] = [[], null, $start, $start];
            }

            if ($start > $pivot) {
                // A frame that shares no row with the last one runs forward, as the plain aggregate does.
                $pivot = $start >= $next ? $start : $end;
                [$toPivot, $fromPivot, $next] = [[], null, $pivot];

                for ($index = $pivot - 1; $index >= $start; $index--) {
                    $toPivot[$index] = self::both($terms[$index], $toPivot[$index + 1] ?? null, $combine);
                }
            }

            for (; $next < $end; $next++) {
                $fromPivot = self::both($fromPivot, $terms[$next], $combine);
            }

            yield self::both($toPivot[$start] ?? null, $fromPivot, $combine);
        }
    }

    /**
     * @template T
     * @param ?T $earlier
     * @param ?T $later
     * @param Closure(T, T): T $combine
     * @return ?T
     */
    private static function both(mixed $earlier, mixed $later, Closure $combine): mixed
    {
        return $earlier === null || $later === null ? $earlier ?? $later : $combine($earlier, $later);
    }
}
