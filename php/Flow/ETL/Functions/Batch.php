<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use Closure;
use Exception;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Hidden;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Throwable;

/**
 * The rows that an expression is being evaluated for.
 *
 * Functions work a column at a time, yet must fail as if they went row by row. So a failure does not throw:
 * it cuts the batch short at its row, and whatever is evaluated next sees only the rows before it.
 *
 * @internal
 */
final class Batch
{
    /** @var non-negative-int the rows before the first failure */
    public int $count;

    private Throwable|string|null $cause = null;

    private ?Throwable $previous = null;

    /** @var array<array-key, list<mixed>> */
    private array $columns = [];

    /** @var array<int, array<int, mixed>> the values of each Once, by row; only the outermost batch has any */
    private array $remembered = [];

    /** @param list<int> $positions where the rows are in the parent, if there is one */
    public function __construct(
        private readonly Rows $rows,
        public readonly Backend $backend,
        private readonly ?self $parent = null,
        private readonly array $positions = [],
    ) {
        $this->count = $parent === null ? max(0, $rows->count()) : count($positions);
    }

    /** @return list<mixed> */
    public function evaluate(ScalarFunction $function): array
    {
        return $function instanceof BuiltinFunction
            ? $function->evaluate($this)
            : UserFunctions::evaluate($function, $this);
    }

    /**
     * Evaluates for some rows only.
     *
     * @param list<int> $positions ascending, and below the count
     * @return list<mixed> a value for each position before the first failure
     */
    public function evaluateAt(ScalarFunction $function, array $positions): array
    {
        if (count($positions) === $this->count) {
            return $this->cut($this->evaluate($function));
        }

        $part = $this->part($positions);
        $values = $part->evaluate($function);

        if ($part->cause !== null) {
            $this->fail($positions[$part->count], $part->cause, $part->previous);
        }

        return $part->cut($values);
    }

    /**
     * Some of the rows, as a batch whose failure does not reach this one.
     *
     * @param list<int> $positions
     */
    public function part(array $positions): self
    {
        return new self($this->rows, $this->backend, $this, $positions);
    }

    /**
     * Converts the values that are not null, and fails at the first that the conversion refuses.
     *
     * @template T
     * @param list<mixed> $values
     * @param Closure(mixed): T $convert
     * @return list<?T>
     */
    public function map(ScalarFunction $user, array $values, Closure $convert): array
    {
        $results = [];

        try {
            /** @var mixed $value */
            foreach ($this->cut($values) as $value) {
                $results[] = $value === null ? null : $convert($value);
            }
        } catch (Exception $refusal) {
            $this->fail(count($results), Expressions::print($user) . ": {$refusal->getMessage()}", $refusal);
        }

        return $results;
    }

    /** Takes on the failure of another batch, if it has one, as that of the given row. */
    public function failAs(self $other, int $row): void
    {
        if ($other->cause !== null) {
            $this->fail($row, $other->cause, $other->previous);
        }
    }

    /** @return list<mixed> */
    public function evaluateOnce(Once $once): array
    {
        $outermost = $this;
        $rows = array_keys(array_fill(0, $this->count, null));

        while ($outermost->parent !== null) {
            $positions = $outermost->positions;
            $rows = array_map(static fn(int $row): int => $positions[$row], $rows);
            $outermost = $outermost->parent;
        }

        $id = spl_object_id($once);

        // optional() brings the rows in turns, so some may be known and these not.
        if ($rows !== [] && !array_key_exists($rows[0], $outermost->remembered[$id] ?? [])) {
            /** @var mixed $value */
            foreach ($this->cut($this->evaluate($once->operand)) as $index => $value) {
                $outermost->remembered[$id][$rows[$index]] = $value;
            }
        }

        return array_map(
            static fn(int $row): mixed => $outermost->remembered[$id][$row],
            array_slice($rows, 0, $this->count),
        );
    }

    /** @return list<mixed> */
    public function column(string $name): array
    {
        return $this->columns[$name] ??= $this->parent === null
            ? $this->rows->column($name)->physicals()
            : $this->pick($this->parent->column($name));
    }

    /** For the user's code, which must not see what a `check()` has added. */
    public function visibleRows(): Rows
    {
        $rows = $this->rows();
        $schema = $rows->schema();

        return $schema->has(Hidden::LINE) || $schema->has(Hidden::rule(0))
            ? $rows->select(...Hidden::without($schema->names()))
            : $rows;
    }

    public function rows(): Rows
    {
        $rows = $this->parent?->rows()->gather(array_slice($this->positions, 0, $this->count)) ?? $this->rows;

        return $rows->count() === $this->count ? $rows : $rows->take($this->count);
    }

    /**
     * @param list<mixed> $values
     * @return list<mixed> without those of failed rows
     */
    public function cut(array $values): array
    {
        return count($values) === $this->count ? $values : array_slice($values, 0, $this->count);
    }

    /** @param Throwable|string $cause the user's own exception, or the reason for an EvaluationException */
    public function fail(int $row, Throwable|string $cause, ?Throwable $previous = null): void
    {
        $this->count = max(0, $row);
        $this->cause = $cause;
        $this->previous = $previous;
    }

    public function failure(int $firstRowIndex): ?Throwable
    {
        return is_string($this->cause)
            ? new EvaluationException($this->cause, $firstRowIndex + $this->count, $this->previous)
            : $this->cause;
    }

    /**
     * @param list<mixed> $values the parent's
     * @return list<mixed>
     */
    private function pick(array $values): array
    {
        $picked = [];

        foreach ($this->positions as $position) {
            $picked[] = $values[$position];
        }

        return $picked;
    }
}
