<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;

/**
 * The operands of one function, as SQL or as constants.
 *
 * @internal
 */
final class Operands
{
    public readonly Arguments $arguments;

    /** @var list<ScalarFunction> */
    public readonly array $functions;

    public function __construct(
        public readonly ScalarFunction $function,
        private readonly Scope $scope,
    ) {
        $this->arguments = $scope->arguments;
        $this->functions = array_values($function->children());
    }

    public function name(): string
    {
        return $this->function instanceof RowFunction ? $this->function->name : Expressions::shortName($this->function);
    }

    public function at(int $position): string
    {
        return ScalarSql::of($this->functions[$position], $this->scope);
    }

    /** The operands of an operand. */
    public function inner(int $position): self
    {
        return new self($this->functions[$position], $this->scope);
    }

    /** @return list<string> */
    public function all(): array
    {
        return array_map($this->at(...), array_keys($this->functions));
    }

    /** All of them, as the arguments of a call. */
    public function listed(): string
    {
        return implode(', ', $this->all());
    }

    public function type(int $position): Type
    {
        return Expressions::type($this->functions[$position]);
    }

    public function kind(int $position): ColumnKind
    {
        return Expressions::kind($this->functions[$position]);
    }

    /** The function's own type, in SQL. */
    public function result(): string
    {
        return SqlTypes::of(Expressions::type($this->function));
    }

    /** Null unless the operand is a literal. */
    public function constant(int $position): mixed
    {
        $operand = $this->functions[$position] ?? null;

        return $operand instanceof Literal ? $operand->physical : null;
    }

    public function constantText(int $position): string
    {
        return is_string($this->constant($position))
            ? (string) $this->constant($position)
            : throw $this->refusal('with a text that is not constant');
    }

    public function constantInteger(int $position): int
    {
        return is_int($this->constant($position))
            ? (int) $this->constant($position)
            : throw $this->refusal('with a number that is not constant');
    }

    public function constantBoolean(int $position): bool
    {
        return is_bool($this->constant($position))
            ? $this->constant($position) === true
            : throw $this->refusal('with an option that is not constant');
    }

    public function option(string $name): mixed
    {
        return $this->function instanceof RowFunction ? $this->function->options[$name] ?? null : null;
    }

    /** @param string $case such as "of floats" */
    public function refusal(string $case): Unsendable
    {
        return new Unsendable('Spark has no exact match for ' . lcfirst($this->name()) . "() {$case}");
    }
}
