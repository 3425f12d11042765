<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Values\Cardinality;

/** What a source knows about its row count and its size in bytes without being read. */
final class Statistics
{
    public readonly Cardinality $rows;

    public readonly Cardinality $size;

    public function __construct(?Cardinality $rows = null, ?Cardinality $size = null)
    {
        $this->rows = $rows ?? Cardinality::unknown();
        $this->size = $size ?? Cardinality::unknown();
    }

    /**
     * @internal
     *
     * @param list<self> $parts
     */
    public static function total(array $parts): self
    {
        return new self(
            self::sum(array_map(static fn(self $part): Cardinality => $part->rows, $parts)),
            self::sum(array_map(static fn(self $part): Cardinality => $part->size, $parts)),
        );
    }

    /** @param list<Cardinality> $parts */
    private static function sum(array $parts): Cardinality
    {
        [$total, $isExact] = [0, true];

        foreach ($parts as $part) {
            $estimate = $part->estimate();

            if ($estimate === null || $estimate > (PHP_INT_MAX - $total)) {
                return Cardinality::unknown();
            }

            $total += $estimate;
            $isExact = $isExact && $part->exactly() !== null;
        }

        return $isExact ? Cardinality::exact($total) : Cardinality::approximately($total);
    }
}
