<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Window\FrameBound;
use Flow\ETL\Functions\Window\WindowCall;
use Flow\ETL\Functions\Window\WindowKind;

/** What `row_number()`, `lag()` and the `over()` of an aggregate return: an expression, once it has a window. */
final class WindowExpression extends Shorthand implements WindowFunction
{
    /** @internal */
    public function __construct(
        private readonly AggregateExpression|WindowCall $function,
        private readonly ?Window $window = null,
        /** @internal */
        public readonly ?string $alias = null,
    ) {
        $this->nest();
    }

    /**
     * Computes it for each row, from the rows of that window.
     *
     * @param Window $window
     */
    public function over(mixed $window): self
    {
        return new self($this->function, Window::required($window), $this->alias);
    }

    /** @internal `lag()` or `lead()`. */
    public static function shifted(
        WindowKind $kind,
        mixed $column,
        mixed $offset,
        mixed $default,
        bool $ignoresNulls,
    ): self {
        $argument = Expressions::ofColumn($column);
        $rows = is_numeric($offset) ? filter_var($offset, FILTER_VALIDATE_INT) : false;
        $rows = FrameBound::rows($kind->value, $rows === false ? throw Misuse::of($offset) : $rows);

        return new self(
            new WindowCall($kind, $argument, offset: $rows, default: $default, ignoresNulls: $ignoresNulls),
        );
    }

    /**
     * The same value, from a window over columns.
     *
     * @internal
     * @param Closure(ScalarFunction): string $column gives a column that holds an expression
     * @param Closure(WindowCall): ScalarFunction $compute gives the result of a call
     */
    public function overColumns(Closure $column, Closure $compute): ScalarFunction
    {
        $function = $this->function;
        $keys = array_map($column, $this->window?->keys() ?? []);
        $window = $this->window?->withKeys($keys);
        $call = static fn(WindowFunction $call): ScalarFunction => $compute(WindowCall::complete(
            $window === null ? $call : $call->over($window),
        ));

        if ($function instanceof WindowCall) {
            return $call(
                $function->argument === null
                    ? $function
                    : $function->of(new ColumnReference($column($function->argument))),
            );
        }

        return $function->unfiltered(static function (AggregateExpression $all) use ($call, $column): ScalarFunction {
            $aggregate = $all->reading($all->operand === null ? null : $column($all->operand), $all->toString());
            assert($aggregate instanceof WindowFunction, 'over() has refused any other.');

            return $call($aggregate);
        });
    }

    /** @internal That of its aggregate. Without one, `overColumns()` gives the result of its call as it is. */
    public function condition(): ?ScalarFunction
    {
        return $this->function instanceof WindowCall ? null : $this->function->condition;
    }

    public function settle(): never
    {
        throw new InvalidArgumentException(
            "{$this->toString()} is a window function, which stands only in select(), withColumn(), filter(), until(), sortBy(), groupBy() and aggregate(). Compute it with withColumn() first.",
        );
    }

    public function children(): array
    {
        return [...$this->operands(), ...($this->window?->keys() ?? [])];
    }

    public function withChildren(array $children): static
    {
        $operands = array_slice($children, 0, count($this->operands()));
        $function = match (true) {
            $operands === [] => $this->function,
            $this->function instanceof WindowCall => $this->function->of($operands[0]),
            default => $this->function->withChildren($operands),
        };

        return new self($function, $this->window?->withKeys(array_slice($children, count($operands))), $this->alias);
    }

    public function toString(): string
    {
        $function = $this->function;

        if ($function instanceof WindowCall) {
            $offset = $function->argument === null || $function->offset === 1 ? [] : [$function->offset];
            $call =
                "{$function->kind->value}("
                . implode(', ', [...array_map(Expressions::print(...), $this->operands()), ...$offset])
                . ')';
        } else {
            $call = $function->toString();
        }

        return $this->window === null ? $call : "{$call} OVER ({$this->window->toString()})";
    }

    /** @return list<ScalarFunction> */
    private function operands(): array
    {
        return (
            $this->function instanceof WindowCall
                ? array_values(array_filter([$this->function->argument]))
                : $this->function->children()
        );
    }
}
