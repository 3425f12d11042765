<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Exception\CastingException;
use Flow\Types\Exception\InvalidArgumentException as TypesArgumentException;
use Flow\Types\Exception\InvalidTypeException;
use Flow\Types\Type;
use Flow\Types\Types;
use ReflectionFunction;
use Throwable;

/**
 * Runs a PHP callback once for each row that needs it. What the callback throws reaches the caller as it is.
 *
 * @internal
 */
final class Call extends BuiltinFunction
{
    /** @param array<array-key, mixed> $arguments functions, or constants of any type; string keys are parameter names */
    private function __construct(
        private readonly Closure $callback,
        private readonly Type $type,
        private readonly array $arguments,
    ) {
        $this->nest();
    }

    /** @param array<array-key, mixed> $arguments */
    public static function of(ScalarFunction|callable $callable, Type $type, array $arguments): self
    {
        /** @var callable|scalar|object|null $callback */
        $callback = $callable instanceof Literal ? $callable->value : $callable;

        if (!is_callable($callback)) {
            throw new InvalidArgumentException(sprintf(
                'call() needs a closure or a literal callable, but got %s.',
                Expressions::print(Expressions::of($callback)),
            ));
        }

        $named = array_filter($arguments, is_string(...), ARRAY_FILTER_USE_KEY);

        return new self($callback(...), $type, array_map(
            static fn(mixed $argument): mixed => $argument instanceof Literal ? $argument->value : $argument,
            [...array_diff_key($arguments, $named), ...$named],
        ));
    }

    public function evaluate(Batch $batch): array
    {
        $columns = [];

        foreach ($this->operands() as $key => $operand) {
            $columns[$key] = Physical::toValues(Expressions::type($operand), $batch->evaluate($operand));
        }

        $type = Expressions::type($this);
        // Through reflection, scalar arguments convert as they do for array_map(), whatever strict_types says here.
        $callback = new ReflectionFunction($this->callback);
        $arguments = $this->arguments;
        $results = [];

        for ($row = 0; $row < $batch->count; $row++) {
            foreach ($columns as $key => $column) {
                $arguments[$key] = $column[$row];
            }

            try {
                /** @var scalar|array<array-key, mixed>|object|null $result */
                $result = $callback->invokeArgs($arguments);
            } catch (Throwable $thrown) {
                $batch->fail($row, $thrown);
                break;
            }

            try {
                $results[] = $result === null ? null : Physical::fromValue($type, $type->cast($result));
            } catch (CastingException|InvalidTypeException|TypesArgumentException $failure) {
                $batch->fail(
                    $row,
                    "The result of {$this->toString()} does not fit its declared type. {$failure->getMessage()}",
                    $failure,
                );
            }
        }

        return $results;
    }

    public function canFail(): bool
    {
        return true;
    }

    public function deterministic(): bool
    {
        return false;
    }

    public function returns(): Type
    {
        return Types::optional((new Definition('call', $this->type))->type());
    }

    public function children(): array
    {
        return array_values($this->operands());
    }

    public function withChildren(array $children): static
    {
        $operands = array_combine(array_keys($this->operands()), $children);

        return new self($this->callback, $this->type, array_replace($this->arguments, $operands));
    }

    /** @return array<array-key, ScalarFunction> */
    private function operands(): array
    {
        return array_filter($this->arguments, static fn(mixed $argument): bool => $argument instanceof ScalarFunction);
    }
}
