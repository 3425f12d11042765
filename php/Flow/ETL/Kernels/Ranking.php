<?php

declare(strict_types=1);

namespace Flow\ETL\Kernels;

use Flow\Types\Type;

/**
 * Places values among those of one column, as integers that compare as the values do.
 *
 * @internal
 */
final class Ranking
{
    /** @var list<int|float|string|bool> in order, without null and NaN */
    private readonly array $sorted;

    /** @param list<mixed> $values */
    public function __construct(
        private readonly Type $type,
        array $values,
    ) {
        $sorted = array_filter(
            Ordering::sortable($type, $values),
            static fn(int|float|string|bool|null $value): bool => $value !== null && !self::isNan($value),
        );
        sort($sorted, is_string(current($sorted)) ? SORT_STRING : SORT_REGULAR);
        /** @var list<int|float|string|bool> $sorted */
        $this->sorted = $sorted;
    }

    /**
     * @param list<mixed> $values
     * @return list<?int> odd for a value of the column, and even for one in between; null for null
     */
    public function of(array $values): array
    {
        [$sorted, $count, $ranks] = [$this->sorted, count($this->sorted), []];

        foreach (Ordering::sortable($this->type, $values) as $value) {
            if ($value === null || self::isNan($value)) {
                $ranks[] = $value === null ? null : (2 * $count) + 1;

                continue;
            }

            for ($low = 0, $high = $count; $low < $high;) {
                $middle = ($low + $high) >> 1;

                if (\is_string($value) ? \strcmp((string) $sorted[$middle], $value) < 0 : $sorted[$middle] < $value) {
                    $low = $middle + 1;
                } else {
                    $high = $middle;
                }
            }

            $ranks[] = (2 * $low) + (int) (($sorted[$low] ?? null) === $value);
        }

        return $ranks;
    }

    private static function isNan(int|float|string|bool $value): bool
    {
        return \is_float($value) && \is_nan($value);
    }
}
