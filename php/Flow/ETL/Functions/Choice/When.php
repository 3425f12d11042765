<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Choice;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Conversion\CommonType;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\TypeErrors;
use Flow\Types\Type;
use Flow\Types\Types;

/**
 * The result beside the first condition that is true. Each part is evaluated only for the rows that reach it.
 *
 * @internal
 */
final class When extends BuiltinFunction
{
    /**
     * @param list<ScalarFunction> $conditions
     * @param list<ScalarFunction> $results one for each condition
     */
    private function __construct(
        public readonly array $conditions,
        public readonly array $results,
        public readonly ScalarFunction $else,
    ) {
        $this->nest();
    }

    /**
     * @internal
     * @param array<array-key, mixed> $cases
     */
    public static function of(array $cases, mixed $else): self
    {
        $conditions = [];
        $results = [];

        /** @var mixed $case */
        foreach ($cases as $case) {
            if (!$case instanceof MatchCondition) {
                throw new InvalidArgumentException(
                    'match_cases() needs cases made by match_condition(), but got ' . get_debug_type($case) . '.',
                );
            }

            $conditions[] = $case->condition;
            $results[] = $case->then;
        }

        return new self($conditions, $results, Expressions::of($else));
    }

    public function settle(): ScalarFunction
    {
        return $this->withChildren([
            ...array_map(static fn(ScalarFunction $condition): ScalarFunction => TypeErrors::requireBoolean(
                'when()',
                $condition,
            ), $this->conditions),
            ...CommonType::cast('when()', [...$this->results, $this->else]),
        ]);
    }

    public function evaluate(Batch $batch): array
    {
        $values = array_fill(0, $batch->count, null);
        $open = array_keys($values);

        foreach ($this->conditions as $case => $condition) {
            $chosen = [];
            $others = [];

            /** @var ?bool $holds */
            foreach ($batch->evaluateAt($condition, $open) as $index => $holds) {
                if ($holds === true) {
                    $chosen[] = $open[$index];
                } else {
                    $others[] = $open[$index];
                }
            }

            $values = self::fill($values, $chosen, $batch->evaluateAt($this->results[$case], $chosen));
            $open =
                $others === [] || $others[count($others) - 1] < $batch->count
                    ? $others
                    : array_values(array_filter($others, static fn(int $row): bool => $row < $batch->count));
        }

        return self::fill($values, $open, $batch->evaluateAt($this->else, $open));
    }

    public function returns(): Type
    {
        $type = CommonType::shared([$this->else, ...$this->results]);

        return array_filter([...$this->results, $this->else], Expressions::isNullable(...)) === []
            ? $type
            : Types::optional($type);
    }

    public function children(): array
    {
        return [...$this->conditions, ...$this->results, $this->else];
    }

    public function withChildren(array $children): static
    {
        $cases = count($this->conditions);

        return new self(
            array_slice($children, 0, $cases),
            array_slice($children, $cases, $cases),
            $children[2 * $cases],
        );
    }

    public function toString(): string
    {
        $text = 'CASE';

        foreach ($this->conditions as $case => $condition) {
            $text .= ' WHEN ' . Expressions::print($condition) . ' THEN ' . Expressions::print($this->results[$case]);
        }

        return "{$text} ELSE " . Expressions::print($this->else) . ' END';
    }

    /**
     * @param list<mixed> $values
     * @param list<int> $rows
     * @param list<mixed> $results
     * @return list<mixed>
     */
    private static function fill(array $values, array $rows, array $results): array
    {
        return array_values(array_replace($values, array_combine(array_slice($rows, 0, count($results)), $results)));
    }
}
