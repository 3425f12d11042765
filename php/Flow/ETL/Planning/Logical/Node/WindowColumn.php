<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Aggregate\NumberAggregate;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Operators\Processor\SortProcessor;
use Flow\ETL\Operators\Processor\WindowProcessor;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\Transformer\AddRowIndexTransformer;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\RowIndexStep;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Planning\Logical\ColumnNodes;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Sort\SortColumn;

/** @internal */
final class WindowColumn implements Node
{
    public readonly string $name;

    public function __construct(
        private readonly string|Definition $column,
        private readonly WindowCall $call,
        public readonly Budget $budget,
        private readonly ?int $places = null,
        public readonly bool $keepsOrder = false,
    ) {
        $this->name = ColumnNodes::name($column);
    }

    /** The name of the column, if it holds each row's place in its partition. */
    public function ranking(): ?string
    {
        $ranks = $this->call->aggregate === null && $this->call->argument === null;

        return $ranks && is_string($this->column) ? $this->column : null;
    }

    /** For a ranking of which a filter keeps only the first places. */
    public function limited(int $places): self
    {
        return new self($this->column, $this->call, $this->budget, $places, $this->keepsOrder);
    }

    /** Puts the rows back in their order, which takes one more sort. */
    public function keepingOrder(): self
    {
        $window = $this->call->window();

        return new self($this->column, $this->call, $this->budget, $this->places, $window->keys() !== []);
    }

    public function reordering(): self
    {
        return new self($this->column, $this->call, $this->budget, $this->places);
    }

    /** Whether it leaves the rows just as the other window would put them. */
    public function sortsFor(self $next): bool
    {
        $window = $this->call->window();

        return (
            $window->toString() === $next->call->window()->toString()
            && !in_array($this->name, array_map(Expressions::print(...), $window->keys()), true)
        );
    }

    /** Whether its values would change if it got the rows in the order that the other window gives them. */
    public function isDisturbedBy(self $earlier): bool
    {
        return $this->call->seesTies() && $this->call->window()->toString() !== $earlier->call->window()->toString();
    }

    public function details(): array
    {
        return [
            "Changes columns: {$this->name}",
            ...($this->places === null ? [] : ["Top: {$this->places} of each partition"]),
            ...($this->keepsOrder ? ['Keeps the order of the rows'] : []),
        ];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        if (!$this->keepsOrder) {
            return $this->inWindowOrder($input);
        }

        $place = Temporary::name('row number', [...$input->names(), $this->name]);
        $number = new RowIndexStep($input, new AddRowIndexTransformer($place), onlyRises: true);
        $steps = $this->inWindowOrder($number->output());
        $sort = new SortProcessor(
            $steps[count($steps) - 1]->output()->settled(),
            [new SortColumn($place)],
            clone $this->budget,
        );

        return [$number, ...$steps, $sort, Projection::drop($sort->output(), [$place])];
    }

    public function needs(array $wanted, Schema $input): array
    {
        $window = $this->call->window();

        return [
            ...array_intersect($wanted, $input->names()),
            ...$window->partitions,
            ...array_map(static fn(SortColumn $by): string => $by->column, $window->order),
            ...($this->call->argument === null ? [] : Expressions::columns($this->call->argument) ?? $input->names()),
        ];
    }

    /** @return non-empty-list<Step> */
    private function inWindowOrder(Schema $input): array
    {
        $aggregate = $this->call->aggregate;
        $conversion = $aggregate instanceof NumberAggregate ? $aggregate->conversion($input) : null;
        $argument = $conversion ?? $this->call->argument;

        if ($argument === null || $argument instanceof Reference) {
            $window = new WindowProcessor(
                $input,
                $this->name,
                $this->call,
                $argument?->to(),
                clone $this->budget,
                $this->places,
            );
            $steps = [$window];
            $output = $window->output();
        } else {
            TypeErrors::requireNoExpand('over()', $argument);
            $temporary = Temporary::name('argument', [...$input->names(), $this->name]);
            $compute = new ScalarFunctionTransformer($input, $temporary, $argument);
            $call = $aggregate instanceof NumberAggregate
                ? new WindowCall(
                    $this->call->kind,
                    $argument,
                    $aggregate->converted($input, $temporary),
                    window: $this->call->window(),
                )
                : $this->call;
            $window = new WindowProcessor($compute->output(), $this->name, $call, $temporary, clone $this->budget);
            $drop = Projection::drop($window->output(), [$temporary]);
            $steps = [$compute, $window, $drop];
            $output = $drop->output();
        }

        return (
            is_string($this->column)
                ? $steps
                : [...$steps, new ScalarFunctionTransformer($output, $this->column, new ColumnReference($this->name))]
        );
    }
}
