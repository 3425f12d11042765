<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Generators;
use Flow\ETL\Foundation\Memory\MemoryPool;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\Planning\Physical\HoldStep;
use Flow\ETL\Planning\Physical\KeyTransfer;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Runtime\Engine\Consumer;
use Flow\ETL\Runtime\Engines;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Values\Rows;
use Flow\Native\Column as NativeColumn;
use Flow\Native\KeyFilter;
use Flow\Native\Rows as NativeRows;
use Generator;

/**
 * Runs the input of a hold when its rows or its keys are first asked for, and keeps the rows for its readers. If they
 * are too many, it stops halfway and gives no keys. A failure waits behind the rows that came before it. So readers
 * get what they would have got without it.
 *
 * @internal
 */
final class HeldInput
{
    /** One input may hold this part of the budget, while the whole query holds less than half. */
    private const PARTS_OF_BUDGET = 8;

    /** @var array<int, array{NativeRows, int}> each with the bytes reserved for it */
    private array $batches = [];

    /** @var ?Generator<int, Rows> stopped at a batch that has been kept */
    private ?Generator $rest = null;

    private ?Exception $failure = null;

    private bool $isWhole = false;

    /** @var array<int, KeyFilter> by column */
    private array $filters = [];

    private function __construct(
        private readonly ?MemoryPool $pool,
    ) {}

    public function __destruct()
    {
        foreach ($this->batches as [, $bytes]) {
            $this->pool?->reserve(-$bytes);
        }
    }

    /** Counts of the rows of each source are the same on both engines only if nothing is skipped or shared. */
    public static function isUsedIn(FlowContext $context): bool
    {
        return $context->sourceLog === null;
    }

    /** Null if there is none to be had. */
    public static function keyFilter(KeyTransfer $transfer, FlowContext $context): ?KeyFilter
    {
        return self::isUsedIn($context)
            ? self::of($transfer->held, $transfer->step, $context)->filters[$transfer
                ->step
                ->input()
                ->indexOf($transfer->keys)] ?? null
            : null;
    }

    /** @return Generator<int, Rows> */
    public static function batches(PhysicalPlan $node, HoldStep $step, FlowContext $context): Generator
    {
        $held = self::of($node, $step, $context);

        if ($step->isShared() && !$held->isWhole && $held->rest === null && $held->failure === null) {
            // Another reader has taken the rows that could not be kept.
            yield from self::run($node, $context);

            return;
        }

        [$rest, $held->rest] = [$held->rest, null];
        $staysForOthers = $step->isShared() && $rest === null;

        foreach (array_keys($held->batches) as $position) {
            [$rows, $bytes] = $held->batches[$position];

            if (!$staysForOthers) {
                unset($held->batches[$position]);
                $held->pool?->reserve(-$bytes);
            }

            yield Run::wrap($rows, $step->output());
        }

        $rest?->next();

        if ($rest?->valid() === true) {
            yield from $rest;
        }

        if ($held->failure !== null) {
            throw $held->failure;
        }
    }

    private static function of(PhysicalPlan $node, HoldStep $step, FlowContext $context): self
    {
        $held = $context->log->held()[$step->identity] ?? null;

        if (!$held instanceof self) {
            $held = new self($context->config->resources()->pool);
            $held->fill(self::run($node, $context), $step, $context->config->resources()->memoryBytes);
            $context->log->held()[$step->identity] = $held;
        }

        return $held;
    }

    /** @return Generator<int, Rows> */
    private static function run(PhysicalPlan $node, FlowContext $context): Generator
    {
        yield from Generators::relayed(Engines::for($context->config)->run(
            $node->inputs[0],
            $context,
            Consumer::engine,
        ));
    }

    /** @param Generator<int, Rows> $input */
    private function fill(Generator $input, HoldStep $step, int $budget): void
    {
        [$count, $bytes] = [0, 0];

        try {
            foreach ($input as $rows) {
                $batch = Run::unwrap($rows->columnList(), $rows->count())->compact();
                $size = $batch->bytes();
                $this->batches[] = [$batch, $size];
                $this->pool?->reserve($size);
                [$count, $bytes] = [$count + $rows->count(), $bytes + $size];

                if (
                    $count > $step->mostRows
                    || $bytes > ($budget / self::PARTS_OF_BUDGET)
                    || ($this->pool?->kept() ?? 0) > ($budget / 2)
                ) {
                    $this->rest = $input;

                    return;
                }
            }
        } catch (Exception $failure) {
            $this->failure = $failure;

            return;
        }

        $this->isWhole = true;
        $columns = array_map(static fn(array $batch): array => $batch[0]->columns(), array_values($this->batches));

        foreach ($step->keys as $key) {
            $this->filters[$key] = KeyFilter::of(array_map(
                static fn(array $all): NativeColumn => $all[$key],
                $columns,
            ));
        }
    }
}
