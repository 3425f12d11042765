<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Closure;
use Flow\ETL\Values\Rows\BatchSize;
use Generator;

/**
 * How many records one read fetches at once. Unless the user chose that, it follows the memory that they take.
 *
 * @internal
 */
final class PageSize
{
    /** The first page shows what a record takes. */
    private const FIRST_ROWS = 8;

    private int $fitting = self::FIRST_ROWS;
    private int $fetched = 0;

    public function __construct(
        private readonly BatchSize $batch,
    ) {}

    /** @return positive-int no page reaches into the next batch of ordinary rows */
    public function next(): int
    {
        $rows = $this->batch->rows;

        return $this->batch->isExact ? $rows : max(min($this->fitting, $rows - ($this->fetched % $rows)), 1);
    }

    /**
     * @param Closure(): list<array<array-key, mixed>> $fetch gives the next page, and perhaps records after it
     * @return list<array<array-key, mixed>>
     */
    public function measure(Closure $fetch): array
    {
        $before = memory_get_usage();
        $records = $fetch();
        $this->fetched += min(count($records), $this->next());
        $this->fitting = max(intdiv(BatchSize::BYTES * count($records), max(memory_get_usage() - $before, 1)), 1);

        return $records;
    }

    /**
     * @param Closure(string): list<array<array-key, mixed>> $fetch takes the count of a `FETCH`
     * @return Generator<int, non-empty-list<array<array-key, mixed>>>
     */
    public function ofCursor(Closure $fetch): Generator
    {
        do {
            $size = $this->next();
            $records = $this->measure(static fn(): array => $fetch($size < (1 << 31) ? (string) $size : 'ALL'));
            $isFull = count($records) === $size;
            // Records that are larger than those before them have come already, but need not be copied all at once.
            /** @var list<non-empty-list<array<array-key, mixed>>> $pages */
            $pages = array_chunk($records, $this->batch->isExact ? $size : max($this->fitting, 1));
            unset($records);

            while (($page = array_shift($pages)) !== null) {
                yield $page;
            }
        } while ($isFull);
    }

    /**
     * @param Closure(): (array<array-key, mixed>|false) $fetch gives one record
     * @return Generator<int, non-empty-list<array<array-key, mixed>>>
     */
    public function ofRecords(Closure $fetch): Generator
    {
        do {
            $records = [];
            $full = $this->batch->isExact ? PHP_INT_MAX : memory_get_usage() + BatchSize::BYTES;

            while (($record = $fetch()) !== false) {
                $records[] = $record;

                if (\count($records) === $this->batch->rows || \memory_get_usage() > $full) {
                    break;
                }
            }

            if ($records !== []) {
                yield $records;
            }
        } while ($record !== false);
    }
}
