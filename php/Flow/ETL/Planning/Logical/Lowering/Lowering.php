<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Lowering;

use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Functions\AggregateExpression;
use Flow\ETL\Functions\Choice\Exists;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Identity\RowDigest;
use Flow\ETL\Functions\Named;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Path;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\WindowExpression;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\ColumnNodes;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\WindowColumn;
use Flow\ETL\Planning\Logical\Node\WithColumn;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use WeakMap;

/**
 * Gathers the nodes that the expressions of one verb need ahead of it: a temporary column for each window function, and
 * for each expression that stands where a node takes a column.
 *
 * A temporary column is named as its expression prints, so an error about it reads as one about that. Names are looked up
 * in the verb's own input, so no error lists one.
 *
 * @internal
 */
final class Lowering
{
    /** @var list<Node> */
    private array $nodes = [];

    /** @var list<string> */
    private array $temporaries = [];

    /** @var WeakMap<ScalarFunction, ScalarFunction> what stands for each expression that has been computed */
    private WeakMap $computed;

    /** @var array<int, WindowColumn> the windows that have changed the order of the rows, by their place among the nodes */
    private array $reordering = [];

    /**
     * @param bool $keepsOrder whether windows must leave the rows in their order
     * @param list<string> $reserved the names that the verb is about to give
     */
    public function __construct(
        private readonly Schema $input,
        private readonly Budget $budget,
        private readonly bool $keepsOrder,
        private readonly array $reserved = [],
    ) {
        /** @var WeakMap<ScalarFunction, ScalarFunction> */
        $this->computed = new WeakMap();
    }

    /** The same value for each row, with no window, path or name in it. */
    public function expression(ScalarFunction $function): ScalarFunction
    {
        return match (true) {
            isset($this->computed[$function]) => $this->computed[$function],
            $function instanceof Named => $this->expression($function->operand),
            $function instanceof Reference => $this->input->has($function->to())
                ? $function
                : Path::read($function->to(), $this->input),
            $function instanceof AggregateExpression => $function->settle(),
            $function instanceof WindowExpression => $this->computed[$function] = $this->window($function),
            $function instanceof RowDigest => $function->within($this->input),
            $function instanceof Exists => $this->exists($function->children()[0]),
            $function->children() === [] => $function,
            default => $function->withChildren(array_map($this->expression(...), $function->children())),
        };
    }

    /** @return string a column that holds the expression */
    public function column(ScalarFunction $function, string $user): string
    {
        TypeErrors::requireNoExpand($user, $function);
        $value = $this->expression($function);

        if ($value instanceof Reference) {
            return $value->to();
        }

        $name = $this->temporary($function);
        $this->nodes[] = new WithColumn($name, $value);
        $this->computed[$function] = new ColumnReference($name);

        return $name;
    }

    /** @param string|Definition|null $column where the call's result goes; null for a temporary column */
    public function window(WindowExpression $function, string|Definition|null $column = null): ScalarFunction
    {
        $this->requireCondition($function->condition());

        return $function->overColumns(
            fn(ScalarFunction $operand): string => $this->column($operand, 'over()'),
            function (WindowCall $call) use ($function, $column): ScalarFunction {
                $node = new WindowColumn($column ?? $this->temporary($function), $call, $this->budget);
                $this->addWindow($this->keepsOrder ? $node->keepingOrder() : $node);

                return new ColumnReference($node->name);
            },
        );
    }

    /**
     * @param list<ScalarFunction> $functions
     * @return list<Node> that give just these columns
     */
    public function selecting(array $functions): array
    {
        // Every window comes first, since it must not see the rows that an expand() adds.
        $values = array_map($this->expression(...), $functions);
        $columns = [];

        foreach ($values as $position => $value) {
            $name = Expressions::name($functions[$position]);

            if ($value instanceof Reference) {
                $columns[] = new ColumnReference($value->to(), $name === $value->to() ? null : $name);
                continue;
            }

            $temporary = $this->temporary($functions[$position]);
            $this->nodes[] = ColumnNodes::of($temporary, $value);
            array_push($columns, ...array_map(
                static fn(string $from, string $to): Reference => new ColumnReference($from, $to),
                ColumnNodes::names($temporary, $value),
                ColumnNodes::names($name, $value),
            ));
        }

        return $this->then(new Select($columns));
    }

    /** @return list<Node> those gathered, and then these, which must leave no temporary column */
    public function then(Node ...$nodes): array
    {
        return [...$this->nodes, ...array_values($nodes)];
    }

    /** @return list<Node> those gathered, these, and one that drops the temporary columns */
    public function around(Node ...$nodes): array
    {
        return [...$this->then(...$nodes), ...($this->temporaries === [] ? [] : [new Drop($this->temporaries)])];
    }

    /** The columns after the gathered nodes and these. */
    public function output(Node ...$nodes): Schema
    {
        $schema = $this->input;

        foreach ($this->then(...$nodes) as $node) {
            foreach ($node->steps($schema, afterWrite: false) as $step) {
                $schema = $step->output()->settled();
            }
        }

        return $schema;
    }

    /** Checks that of an aggregate's `filter()`, which would otherwise be refused in the name of `when()`. */
    public function requireCondition(?ScalarFunction $condition): void
    {
        if ($condition !== null) {
            $this->output(new Filter($this->computed[$condition] = $this->expression($condition)));
        }
    }

    /** A free name for a column that holds the expression. */
    private function temporary(ScalarFunction $function): string
    {
        return $this->temporaries[] = Temporary::name(Expressions::print($function), [
            ...$this->input->names(),
            ...$this->reserved,
            ...$this->temporaries,
        ]);
    }

    /** Each window of a verb sees the rows as the verb gets them, whichever is computed first. */
    private function addWindow(WindowColumn $window): void
    {
        if (array_filter($this->reordering, $window->isDisturbedBy(...)) !== []) {
            foreach ($this->reordering as $place => $earlier) {
                array_splice($this->nodes, $place, 1, [$earlier->keepingOrder()]);
            }

            $this->reordering = [];
        }

        $this->reordering[count($this->nodes)] = $window;
        $this->nodes[] = $window;
    }

    private function exists(ScalarFunction $operand): Exists
    {
        try {
            return new Exists(
                $operand instanceof Reference && !$this->input->has($operand->to())
                    ? Path::read($operand->to(), $this->input, mayLack: false)
                    : $this->expression($operand),
            );
        } catch (SchemaDefinitionNotFoundException) {
            return new Exists($operand);
        }
    }
}
