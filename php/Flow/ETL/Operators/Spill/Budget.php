<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Spill;

use Flow\ETL\Foundation\Exception\MemoryBudgetException;
use Flow\ETL\Foundation\Memory\MemoryPool;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Step;
use Flow\ETL\Storage\RowsStorage;
use Flow\ETL\Values\Rows;
use Generator;

/**
 * How much memory a step may hold, and how it spills the rest. Each step of a query has a copy of its own.
 *
 * @internal
 */
final class Budget
{
    public const UNLIMITED = PHP_INT_MAX;

    public const BUCKETS = 64;

    /** A step holds a third of the budget at rest. The others are for its copies and for the step that feeds it. */
    private const SHARES = 3;

    /** Once the steps of a query hold this share of its budget together, any that holds the second share spills. */
    private const CROWDED = 3 / 4;

    private const WORTH_FREEING = 1 / 16;

    /** Holding this much harms no process, so it is never refused, and never spilled for other code's sake. */
    private const HARMLESS_BYTES = 1_000_000;

    /** The allocator takes memory in blocks, so a script dies somewhat short of `memory_limit`. */
    private const USABLE_SHARE_OF_LIMIT = 0.8;

    public readonly int $bytes;

    /** @var int<2, max> */
    public readonly int $buckets;

    /** For a profile, as is the next. */
    public int $mostHeld = 0;

    public int $spilledRows = 0;

    private ?Progress $progress = null;

    private ?MemoryPool $pool = null;

    /** The most that the step has held. It goes on to hold about as much of what it has spilled. */
    private int $reserved = 0;

    /**
     * @param ?int $limit the algorithm's own, which wins over the run's
     * @param positive-int $batchSize
     */
    public function __construct(
        public readonly ?int $limit = null,
        int $runBytes = self::UNLIMITED,
        int $buckets = self::BUCKETS,
        public readonly int $batchSize = Processor::BATCH_SIZE,
        public readonly ?RowsStorage $storage = null,
    ) {
        $this->bytes = $limit ?? $runBytes;
        // Splitting into one part would never end.
        $this->buckets = $buckets < 2 ? 2 : $buckets;
    }

    /** Null for a step that never spills. */
    public static function of(Step $step): ?self
    {
        /** @var mixed $budget */
        $budget = get_object_vars($step)['budget'] ?? null;

        return $budget instanceof self ? $budget : null;
    }

    /**
     * @param Generator<int, Rows> $batches what the step gives
     * @return Generator<int, Rows> the same; until they end, what the step holds counts in the pool
     */
    public function sharing(?MemoryPool $pool, Generator $batches): Generator
    {
        try {
            $this->pool = $pool;

            yield from $batches;
        } finally {
            $pool?->reserve(-$this->reserved);
            [$this->pool, $this->reserved] = [null, 0];
        }
    }

    /** Whether a step that holds this much should spill before it takes more. */
    public function isFilledBy(int $held): bool
    {
        if ($this->bytes === self::UNLIMITED) {
            return false;
        }

        if ($this->pool !== null && $held > $this->reserved) {
            $this->pool->reserve($held - $this->reserved);
            $this->reserved = $held;
            $this->mostHeld = max($this->mostHeld, $held);
        }

        return (
            $held > intdiv($this->bytes, self::SHARES)
            || $held > self::HARMLESS_BYTES
            && (self::nearsLimit($held) || $this->mustGiveWay($held))
        );
    }

    /** Set while a run with a heartbeat uses this budget. */
    public function reportTo(?Progress $progress): void
    {
        $this->progress = $progress;
    }

    /** Spilled rows move without any batch leaving the step, so they must show that the run is alive. */
    public function tick(): void
    {
        $this->progress?->tick();
    }

    /**
     * For what cannot be spilled.
     *
     * @param string $what the subject of the error, such as "The rows of one repartition() key"
     */
    public function requireRoom(int $held, string $what): void
    {
        if (!$this->hasRoomFor($held)) {
            throw MemoryBudgetException::cannotFit($what, $this->bytes);
        }
    }

    public function hasRoomFor(int $held): bool
    {
        return $held <= self::HARMLESS_BYTES || $held <= $this->bytes && !self::nearsLimit($held);
    }

    /** @return list<string> for `explain()` */
    public function details(): array
    {
        return (
            $this->bytes === self::UNLIMITED
                ? []
                : [
                    'Memory: ' . round($this->bytes / 1_000_000, $this->bytes < 1_000_000 ? 3 : 0) . ' MB',
                    'Storage: '
                    . ($this->storage === null ? 'FilesystemRowsStorage' : Expressions::shortName($this->storage)),
                    "Batch: {$this->batchSize}",
                ]
        );
    }

    /** A step with a limit of its own never does. */
    private function mustGiveWay(int $held): bool
    {
        return (
            $this->limit === null
            && $this->pool !== null
            && $held > ($this->pool->bytes * self::WORTH_FREEING)
            && ($this->pool->kept() - $this->reserved + $held) > ($this->pool->bytes * self::CROWDED)
        );
    }

    /** The script and other steps use memory too, and there has to be room left to copy what is held. */
    private static function nearsLimit(int $held): bool
    {
        $limit = ini_parse_quantity((string) ini_get('memory_limit'));

        return $limit > 0 && (memory_get_usage() + $held) > ($limit * self::USABLE_SHARE_OF_LIMIT);
    }
}
