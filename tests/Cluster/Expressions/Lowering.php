<?php

declare(strict_types=1);

namespace Flow\Tests\Cluster\Expressions;

use Flow\ETL\Functions\AggregateExpression;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\WindowExpression;
use Flow\ETL\Operators\Processor\WindowProcessor;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Runtime\Spark\Sql\AggregateSql;
use Flow\ETL\Runtime\Spark\Sql\Arguments;
use Flow\ETL\Runtime\Spark\Sql\Identifier;
use Flow\ETL\Runtime\Spark\Sql\OrderKey;
use Flow\ETL\Runtime\Spark\Sql\ScalarSql;
use Flow\ETL\Runtime\Spark\Sql\Scope;
use Flow\ETL\Runtime\Spark\Sql\WindowSql;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;

use function Flow\ETL\DSL\ref;

/** Gives an aggregate or a window its operands as columns, as the planner does, but all in one SELECT. */
final class Lowering
{
    public readonly Arguments $arguments;

    /** @var list<string> the names of the functions that were lowered */
    public array $seen = [];

    /** @var list<string> */
    private array $columns;

    public function __construct(
        private Schema $schema,
    ) {
        $this->arguments = new Arguments();
        $this->columns = array_map(Identifier::quote(...), $schema->names());
    }

    public function scope(): Scope
    {
        return new Scope($this->schema, $this->columns, $this->arguments, [new OrderKey('id')]);
    }

    public function of(AggregateExpression|WindowExpression $function): string
    {
        $result = $function instanceof WindowExpression
            ? $function->overColumns($this->column(...), $this->window(...))
            : $function->unfiltered($this->aggregate(...));

        return ScalarSql::of(Expressions::bind($result, $this->schema), $this->scope());
    }

    private function aggregate(AggregateExpression $expression): ScalarFunction
    {
        $function = $expression->reading(
            $expression->operand === null ? null : $this->column($expression->operand),
            'result',
        );
        $sql = AggregateSql::of($function, $this->scope());
        $this->seen[] = Expressions::shortName($function);

        return ref($this->add($function->definition($this->schema)->type(), $sql));
    }

    private function window(WindowCall $call): ScalarFunction
    {
        $argument = $call->argument === null ? null : Expressions::columns($call->argument)[0];
        $step = new WindowProcessor($this->schema, 'result', $call, $argument, new Budget());
        $sql = WindowSql::of($step, $this->scope());
        $this->seen[] = $call->kind->value;

        return ref($this->add($step->output()->get('result')->type(), $sql));
    }

    private function column(ScalarFunction $function): string
    {
        $bound = Expressions::bind($function, $this->schema);

        return $function instanceof ColumnReference
            ? $function->column
            : $this->add($bound->returns(), ScalarSql::of($bound, $this->scope()));
    }

    private function add(Type $type, string $sql): string
    {
        $name = 'column' . count($this->columns);
        $this->schema = $this->schema->add(new Definition($name, $type, true));
        $this->columns[] = "({$sql})";

        return $name;
    }
}
