<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Join;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;

/** What `join_on()` returns: the condition of a join, and what its right columns are called. */
final class Expression
{
    /**
     * With no condition, test or as-of columns, it pairs every row with every other.
     *
     * @internal
     * @param ?ScalarFunction $test has the right columns under the names that the join gives them
     * @param ?Equality $asOf of the right rows that are not after the left one by these columns, only the latest matches
     * @param string $suffix for the right columns whose names the left side has too
     */
    public function __construct(
        /** @internal */
        public readonly ?Condition $condition,
        private readonly string $joinPrefix = '',
        /** @internal */
        public readonly ?ScalarFunction $test = null,
        /** @internal */
        public readonly ?Equality $asOf = null,
        /** @internal */
        public readonly string $suffix = '',
    ) {}

    /** @param array<array-key, string|Reference|Condition|ScalarFunction>|string|Condition|ScalarFunction $comparison all must hold */
    public static function on(array|string|Condition|ScalarFunction $comparison, string $joinPrefix = ''): self
    {
        $parts = self::parts('A join', $comparison);
        $tests = array_values(array_filter($parts, static fn(object $part): bool => $part instanceof ScalarFunction));

        return $parts === []
            ? throw new InvalidArgumentException(
                'A join needs at least one column or condition. For every pair of rows, use crossJoin().',
            )
            : new self(self::all($parts), $joinPrefix, count($tests) > 1 ? new All(...$tests) : $tests[0] ?? null);
    }

    /**
     * @internal
     * @param self|array<array-key, string|Reference|Condition|ScalarFunction>|string|Condition|ScalarFunction $on
     */
    public static function of(self|array|string|Condition|ScalarFunction $on, string $suffix = ''): self
    {
        $on = $on instanceof self ? $on : self::on($on);

        return new self($on->condition, $on->joinPrefix, $on->test, $on->asOf, $suffix);
    }

    /**
     * @internal
     * @param array<array-key, string|Reference>|string $on
     * @param array<array-key, string|Reference>|string $by
     */
    public static function asOf(array|string $on, array|string $by, string $prefix, string $suffix): self
    {
        [$times, $keys] = [self::parts('joinAsOf()', $on), self::parts('joinAsOf()', $by)];
        $time = count($times) === 1 ? $times[0] : null;

        if (
            !$time instanceof Equality
            || array_filter($keys, static fn(object $key): bool => !$key instanceof Equality) !== []
        ) {
            throw new InvalidArgumentException(
                "joinAsOf() needs one column to go by, and any keys as columns too: on: ['ts' => 'valid_from'], by: ['sku'].",
            );
        }

        return new self(self::all($keys), $prefix, asOf: $time, suffix: $suffix);
    }

    public function prefix(): string
    {
        return $this->joinPrefix;
    }

    /**
     * @internal
     * @return list<Equality> those that every pair meets
     */
    public function keys(): array
    {
        return array_values(array_filter(
            $this->condition?->conjuncts() ?? [],
            static fn(Condition $condition): bool => $condition instanceof Equality,
        ));
    }

    /** @internal Whether its keys are all that it asks for. */
    public function hasOnlyKeys(): bool
    {
        return $this->test === null && count($this->keys()) === count($this->columnPairs());
    }

    /**
     * @internal
     * @return list<Equality> the columns that it names as left and right ones
     */
    public function columnPairs(): array
    {
        return [...($this->condition?->equalities() ?? []), ...($this->asOf === null ? [] : [$this->asOf])];
    }

    /**
     * @internal
     * @param array<array-key, string> $left the new names of some columns of `columnPairs()`, by their old ones
     * @param array<array-key, string> $right
     */
    public function renamed(array $left, array $right): self
    {
        return new self(
            $this->condition?->renamed($left, $right),
            $this->joinPrefix,
            $this->test,
            $this->asOf?->renamed($left, $right),
            $this->suffix,
        );
    }

    /** @internal Empty for a cross join. */
    public function toString(): string
    {
        $hasMore = $this->test !== null || $this->asOf !== null;

        return implode(' AND ', [
            ...match (true) {
                $this->condition === null => [],
                $hasMore => [(new Junction($this->condition->conjuncts()))->toString()],
                default => [$this->condition->toString()],
            },
            ...match (true) {
                $this->test === null => [],
                $this->test instanceof Any && $this->condition !== null => [Expressions::printOperand($this->test)],
                default => [Expressions::print($this->test)],
            },
            ...($this->asOf === null ? [] : ["{$this->asOf->left} >= latest {$this->asOf->right}"]),
        ]);
    }

    /**
     * @param array<array-key, mixed>|string|Condition|ScalarFunction $comparisons
     * @return list<Condition|ScalarFunction>
     */
    private static function parts(string $user, array|string|Condition|ScalarFunction $comparisons): array
    {
        [$parts, $unnamed] = [[], 0];

        /** @var mixed $right */
        foreach (is_array($comparisons) ? $comparisons : [$comparisons] as $left => $right) {
            // Any other integer is the name of a left column, such as "2024".
            $hasName = $left !== $unnamed;
            $unnamed += (int) !$hasName;
            $parts[] = match (true) {
                is_string($right), $right instanceof Reference => new Equality(
                    $hasName ? (string) $left : $right,
                    $right,
                ),
                $right instanceof Condition, $right instanceof ScalarFunction && !is_string($left) => $right,
                default => throw new InvalidArgumentException(sprintf(
                    "%s needs names such as 'id', pairs such as ['left' => 'right'] or conditions with no key, but got %s.",
                    $user,
                    get_debug_type($right),
                )),
            };
        }

        return $parts;
    }

    /** @param list<Condition|ScalarFunction> $parts */
    private static function all(array $parts): ?Condition
    {
        $conditions = array_values(array_filter($parts, static fn(object $part): bool => $part instanceof Condition));

        return count($conditions) > 1 ? new Junction($conditions) : $conditions[0] ?? null;
    }
}
