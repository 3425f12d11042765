<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Processor;

use Flow\ETL\Functions\Window\RangeFrame;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\Kernels\Accumulator\Edge;
use Flow\ETL\Kernels\Accumulator\ExtremeRow;
use Flow\ETL\Kernels\Accumulator\Quantiles;
use Flow\ETL\Kernels\Accumulator\Total;
use Flow\ETL\Kernels\Moments;
use Flow\ETL\Kernels\Window\Frame;
use Flow\ETL\Kernels\Window\FrameAggregates;
use Flow\ETL\Kernels\Window\FrameQuantiles;
use Flow\ETL\Kernels\Window\Layout;
use Flow\ETL\Kernels\Window\Places;
use Flow\ETL\Operators\Processor;
use Flow\ETL\Operators\Sort\SortKeys;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Spill\KeyedLoads;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Sort\SortColumn;
use Flow\Types\Type\Native\IntegerType;
use Generator;

/**
 * Adds a window function's column, or replaces one in place. Partitions come out in order of first
 * appearance, and their rows in the window's stable order.
 *
 * @internal
 */
final class WindowProcessor implements Processor
{
    /** Measured for a wide sliding frame: the row's sort key, its frame's ends and the partial results. */
    private const BYTES_PER_ROW = 320;

    public readonly WindowKind $kind;

    /** @var list<int> the position of each partition column in the input */
    public readonly array $keys;

    /** @var list<SortColumn> */
    public readonly array $order;

    /** Only aggregates heed it. */
    public readonly Frame|RangeFrame $frame;

    /** The position of the function's column in the input; null for ranking and for a count of rows. */
    public readonly ?int $argument;

    /** The physical value that lag and lead give beyond the partition. */
    public readonly mixed $default;

    /** The result's position in the output. It is the input's width if the column is new. */
    public readonly int $index;

    private readonly Schema $output;

    /**
     * @param ?string $argument the column that holds the values of the call's argument
     * @param ?int $places a filter follows that drops all rows after this place, so an engine may drop them sooner
     */
    public function __construct(
        private readonly Schema $input,
        string $name,
        public readonly WindowCall $call,
        ?string $argument,
        public readonly Budget $budget,
        public readonly ?int $places = null,
    ) {
        $window = $call->window();
        SortKeys::check($input, $window->order, 'orderBy()');

        $this->kind = $call->kind;
        $this->keys = array_map($input->indexOf(...), $window->partitions);
        $this->order = $window->order;
        $this->frame = $window->frame($input);
        $this->argument = $argument === null ? null : $input->indexOf($argument);
        $shifted = $argument === null || $call->aggregate !== null ? null : $input->get($argument);
        $this->default = $shifted === null ? null : $call->defaultAs($shifted->type());
        $this->output = $input->put(
            $shifted === null
                ? $call->aggregate?->definition($input)->rename($name) ?? new Definition($name, new IntegerType())
                : new Definition($name, $shifted->type(), $shifted->isNullable() || $this->default === null),
        );
        $this->index = $this->output->indexOf($name);
    }

    public function input(): Schema
    {
        return $this->input;
    }

    public function output(): Schema
    {
        return $this->output;
    }

    public function run(iterable $batches, Backend $backend): Generator
    {
        $loads = new KeyedLoads($this->input, $this->keys, $this->budget, self::BYTES_PER_ROW);

        foreach ($loads->whole($batches, 'The rows of one window partition') as $rows) {
            foreach ($this->partitions($rows, $backend) as $chunk) {
                yield $chunk->adoptedBy($backend);
            }
        }
    }

    public function label(): string
    {
        return 'Processor: WindowProcessor';
    }

    public function details(): array
    {
        $names = $this->input->names();
        $argument = $this->argument === null ? '' : $names[$this->argument];

        return [
            "Column: {$this->output->names()[$this->index]} = {$this->kind->value}({$argument})",
            ...($this->keys === [] ? [] : [RepartitionProcessor::line($this->call->window()->partitions)]),
            ...($this->order === [] ? [] : [SortKeys::line($this->order)]),
            ...($this->places === null ? [] : ["Top: {$this->places} of each partition"]),
            ...$this->budget->details(),
        ];
    }

    /**
     * @param Rows $rows whole partitions
     * @return Generator<int, Rows>
     */
    private function partitions(Rows $rows, Backend $backend): Generator
    {
        $layout = new Layout($rows, $this->keys, $this->order);
        $results = $this->results($rows, $layout);
        $type = $this->output->all()[$this->index]->type();

        for ($first = 0; $first < $rows->count(); $first += self::BATCH_SIZE) {
            $positions = array_slice($layout->positions, $first, self::BATCH_SIZE);
            $columns = $rows->gather($positions)->columnList();
            array_splice($columns, $this->index, 1, [$backend->column($type, array_slice(
                $results,
                $first,
                self::BATCH_SIZE,
            ))]);

            yield Rows::of($this->output, $columns, count($positions));
        }
    }

    /** @return list<mixed> */
    private function results(Rows $rows, Layout $layout): array
    {
        $column = $this->argument === null ? null : $rows->columnAt($this->argument)->take($layout->positions);

        // To count rows is to count a column that is never null.
        $values = $column?->physicals() ?? $layout->positions;
        $shift = $this->call->ignoresNulls ? Places::shiftedPastNulls(...) : Places::shifted(...);

        return match ($this->kind) {
            WindowKind::RowNumber => Places::rowNumbers($layout),
            WindowKind::Rank => Places::ranks($layout, dense: false),
            WindowKind::DenseRank => Places::ranks($layout, dense: true),
            WindowKind::Lag => $shift($layout, $values, -$this->call->offset, $this->default),
            WindowKind::Lead => $shift($layout, $values, $this->call->offset, $this->default),
            default => $this->aggregated($rows, $layout, $column, $values),
        };
    }

    /**
     * @param list<mixed> $values
     * @return list<mixed>
     */
    private function aggregated(Rows $rows, Layout $layout, ?Column $column, array $values): array
    {
        [$starts, $ends] = $this->frame instanceof RangeFrame
            ? $this->frame->edges($rows, $layout)
            : [$this->frame->starts($layout), $this->frame->ends($layout)];
        $of = $this->call->aggregate?->accumulator($this->input);
        $frames = new FrameAggregates($starts, $ends);
        [$first, $second] =
            $of instanceof ExtremeRow || $this->kind === WindowKind::Correlation
                ? ExtremeRow::unpair($values)
                : [$values, $values];

        return match (true) {
            $this->kind === WindowKind::Count, $column === null => $frames->counts($values),
            $of instanceof Total => $frames->totals($of, $values),
            $of instanceof Edge => $frames->edges($values, $of->last, $of->ignoresNulls),
            $of instanceof Quantiles => (new FrameQuantiles($of->interpolation, $values))->of($starts, $ends),
            $of instanceof ExtremeRow => $frames->extremes($of->rank, $first, $second, $of->largest),
            $this->kind === WindowKind::Deviation => $frames->spreads(
                $first,
                $second,
                static fn(Moments $all): ?float => $all->deviation(),
            ),
            $this->kind === WindowKind::Correlation => $frames->spreads(
                $first,
                $second,
                static fn(Moments $all): ?float => $all->correlation(),
            ),
            default => $frames->extremes($column->type(), $first, $second, largest: $this->kind === WindowKind::Max),
        };
    }
}
