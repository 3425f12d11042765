<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Closure;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Foundation\Exception\MemoryBudgetException;
use Flow\ETL\Functions\Conversion\Conversions;
use Flow\Types\Marks;
use Flow\Types\Type;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;
use ReflectionFunction;
use Throwable;

/**
 * A function that a closure computes from one row's operands. A null operand gives null without a call,
 * unless its parameter takes null. The closure refuses a value by throwing.
 *
 * The families (Text, Numbers, Dates and so on) define these. Native kernels go by `$name`.
 *
 * @internal
 */
final class RowFunction extends BuiltinFunction
{
    /** These leave the numbers in a text as they are spelled. */
    private const TIDYING = ['trim', 'collapseWhitespace', 'lower', 'upper'];

    /** These can settle a spelling, but the numbers are still text. With the position of that text. */
    private const EDITING = [
        'strReplace' => 0,
        'regexReplace' => 2,
        'stringBefore' => 0,
        'stringBeforeLast' => 0,
        'stringAfter' => 0,
        'stringAfterLast' => 0,
    ];

    /**
     * @param list<ScalarFunction> $operands
     * @param array<string, mixed> $options plain settings, the same for every row
     * @param list<Parameter> $parameters the last one repeats
     * @param Closure(ScalarFunction...): Body $define
     */
    private function __construct(
        public readonly string $name,
        public readonly array $operands,
        public readonly array $options,
        private readonly array $parameters,
        private readonly Closure $define,
        private readonly bool $repeatable,
        private readonly ?Body $body = null,
    ) {
        $this->nest();
    }

    /**
     * A function with one signature, which is the closure's own.
     *
     * @internal
     * @param list<mixed> $operands
     * @param ?Type $returns needed unless the closure returns a plain scalar
     * @param array<string, mixed> $options
     */
    public static function of(
        string $name,
        array $operands,
        Closure $compute,
        ?Type $returns = null,
        array $options = [],
        bool $canFail = false,
        bool $deterministic = true,
    ): self {
        $signature = new ReflectionFunction($compute);
        $body = new Body($returns ?? self::scalar((string) $signature->getReturnType()), $compute, $canFail);
        $parameters = array_values(array_map(Parameter::declaredAs(...), $signature->getParameters()));

        return self::typed($name, $operands, $parameters, static fn(): Body => $body, $options, $deterministic);
    }

    /**
     * A function whose result or closure depends on the operands.
     *
     * @internal
     * @param list<mixed> $operands
     * @param list<Parameter> $parameters the last one repeats
     * @param Closure(ScalarFunction...): Body $define gets the bound operands
     * @param array<string, mixed> $options
     */
    public static function typed(
        string $name,
        array $operands,
        array $parameters,
        Closure $define,
        array $options = [],
        bool $deterministic = true,
    ): self {
        return new self(
            $name,
            array_map(Expressions::of(...), $operands),
            $options,
            $parameters,
            $define,
            $deterministic,
        );
    }

    public function settle(): ScalarFunction
    {
        $operands = [];

        foreach ($this->operands as $position => $operand) {
            $operands[] = $this->parameter($position)->accept("{$this->name}()", $operand);
        }

        $body = ($this->define)(...$operands);

        return new self(
            $this->name,
            $body->operands ?? $operands,
            $this->options,
            $this->parameters,
            $this->define,
            $this->repeatable,
            $body,
        );
    }

    public function evaluate(Batch $batch): array
    {
        $columns = array_map($batch->evaluate(...), $this->operands);
        $results = [];

        // PHP's own functions report some bad arguments only as a warning.
        set_error_handler(
            static fn(int $_level, string $message): never => throw new EvaluationException("{$message}."),
        );

        try {
            $this->computeRows($columns, $batch->count, $results);
        } catch (InvalidLogicException|MemoryBudgetException $unrelated) {
            $batch->fail(count($results), $unrelated);
        } catch (Throwable $refusal) {
            $batch->fail(count($results), "{$this->toString()}: {$refusal->getMessage()}", $refusal);
        } finally {
            restore_error_handler();
        }

        return $results;
    }

    public function canFail(): bool
    {
        return $this->body()->canFail;
    }

    /** @internal */
    public function isTentative(): bool
    {
        return $this->body()->isTentative;
    }

    public function deterministic(): bool
    {
        return $this->repeatable && parent::deterministic();
    }

    public function returns(): Type
    {
        $type = $this->marked($this->body()->returns);

        foreach ($this->operands as $position => $operand) {
            if (!$this->parameter($position)->takesNull() && Expressions::isNullable($operand)) {
                return Types::optional($type);
            }
        }

        return $type;
    }

    public function children(): array
    {
        return $this->operands;
    }

    public function withChildren(array $children): static
    {
        return new self($this->name, $children, $this->options, $this->parameters, $this->define, $this->repeatable);
    }

    public function toString(): string
    {
        $arguments = [...$this->operands, ...array_map(Expressions::of(...), array_values($this->options))];

        return "{$this->name}(" . implode(', ', array_map(Expressions::print(...), $arguments)) . ')';
    }

    private static function scalar(string $declared): Type
    {
        $type = Conversions::named(ltrim($declared, '?'));

        return str_starts_with($declared, '?') ? Types::optional($type) : $type;
    }

    /**
     * @param list<list<mixed>> $columns
     * @param list<mixed> $results by reference, so that a failure leaves the rows before it
     */
    private function computeRows(array $columns, int $count, array &$results): void
    {
        $compute = $this->body()->compute;
        $arguments = array_fill(0, count($columns), null);
        $varying = [];
        $readers = [];
        $takesNull = [];

        foreach ($this->operands as $position => $operand) {
            $parameter = $this->parameter($position);
            $read = $parameter->reader(Expressions::type($operand));

            if ($operand instanceof Literal && $operand->physical !== null && $count > 0) {
                $arguments[$position] = $read === null ? $operand->physical : $read($operand->physical);
                continue;
            }

            $varying[$position] = $columns[$position];
            $takesNull[$position] = $parameter->takesNull();

            if ($read !== null) {
                $readers[$position] = $read;
            }
        }

        for ($row = 0; $row < $count; $row++) {
            foreach ($varying as $position => $column) {
                $arguments[$position] = $column[$row];

                if ($arguments[$position] === null && !$takesNull[$position]) {
                    $results[] = null;
                    continue 2;
                }
            }

            foreach ($readers as $position => $read) {
                $arguments[$position] = $read($arguments[$position]);
            }

            $results[] = $compute(...$arguments);
        }
    }

    /** The result's type, with the marks of a reader that still hold. */
    private function marked(Type $result): Type
    {
        $text = self::EDITING[$this->name] ?? null;
        $misordering = $text === null ? null : Types::misordering(Expressions::type($this->operands[$text]));

        return match (true) {
            $misordering !== null => Marks::onto($result, new StringType(misordering: $misordering)),
            in_array($this->name, self::TIDYING, true) => Marks::onto($result, Expressions::type($this->operands[0])),
            default => $result,
        };
    }

    private function parameter(int $position): Parameter
    {
        return $this->parameters[min($position, count($this->parameters) - 1)];
    }

    private function body(): Body
    {
        return $this->body ?? ($this->define)(...$this->operands);
    }
}
