<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use DateTimeInterface;
use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Value\Temporal;

use function gettype;

/** Collects PHP values into a column, casting each to the definition's type. One that would be rounded is refused. */
final class ColumnBuilder
{
    /** @var list<list<mixed>> */
    private array $chunks = [];

    private readonly bool $mayRound;

    private int $nextRow;

    /**
     * @internal
     *
     * @param int $firstRow the row number that an error gives for the first value
     */
    public function __construct(
        private readonly Definition $definition,
        private readonly Backend $backend,
        private readonly int $firstRow = 0,
    ) {
        $this->nextRow = $firstRow;
        $this->mayRound = Exactness::concerns($definition->type());
    }

    /** @throws ColumnMismatchException */
    public function append(mixed $value): self
    {
        return $this->appendMany([$value]);
    }

    /**
     * @param iterable<mixed> $values
     *
     * @throws ColumnMismatchException
     */
    public function appendMany(iterable $values): self
    {
        $list = is_array($values) ? array_values($values) : iterator_to_array($values, false);
        $readyType = match ($this->definition->type()::class) {
            IntegerType::class => 'integer',
            FloatType::class => 'double',
            BooleanType::class => 'boolean',
            StringType::class, BinaryType::class => 'string',
            default => null,
        };
        $nullable = $this->definition->isNullable();
        $physicals = $list;

        /** @var mixed $value */
        foreach ($list as $index => $value) {
            if (gettype($value) !== $readyType && ($value !== null || !$nullable)) {
                $physicals[$index] = $this->cast($value, $this->nextRow + $index);
            }
        }

        $this->chunks[] = array_values($physicals);
        $this->nextRow += count($list);

        return $this;
    }

    /**
     * @internal
     *
     * @throws ColumnMismatchException
     */
    public function appendColumn(Column $column): self
    {
        $type = $this->definition->type();

        return $this->appendMany(
            $type instanceof DateTimeType && Temporal::lacksZone($column->type())
                ? array_map(static fn(mixed $clock): ?DateTimeInterface => $clock instanceof DateTimeInterface
                    ? Temporal::sameClockIn($type->zone(), $clock)
                    : null, $column->values())
                : $column->values(),
        );
    }

    /** Adds one value of another column. */
    public function appendFrom(Column $column, int $i): self
    {
        return $this->appendTake($column, [$i]);
    }

    /** @param list<int> $indices of the other column's values, in any order and with repeats */
    public function appendTake(Column $column, array $indices): self
    {
        foreach ($indices as $index) {
            Bounds::index($index, $column->count());
        }

        return $this->appendColumn($column->take($indices));
    }

    /** @internal */
    public function appendPhysicals(Column $column): void
    {
        $this->chunks[] = $column->physicals();
        $this->nextRow += $column->count();
    }

    public function count(): int
    {
        return $this->nextRow - $this->firstRow;
    }

    /**
     * @internal What it would hold for the value, which is not appended.
     *
     * @throws ColumnMismatchException
     */
    public function physical(mixed $value): mixed
    {
        return $value === null && $this->definition->isNullable() ? null : $this->cast($value, $this->nextRow);
    }

    public function finish(): Column
    {
        return $this->backend->column($this->definition->type(), array_merge(...$this->chunks));
    }

    private function cast(mixed $value, int $row): mixed
    {
        if ($value === null) {
            throw ColumnMismatchException::unexpectedNull($this->definition->name(), $row);
        }

        $type = $this->definition->type();

        if (is_int($value) && $type instanceof FloatType && abs($value) <= Exactness::INTEGERS_IN_FLOAT) {
            return (float) $value;
        }

        try {
            /** @var mixed $physical */
            $physical = Physical::fromValue($type, $value);

            if ($this->mayRound && ($physical !== $value || !is_string($value))) {
                Exactness::check($value, $type);
            }

            return $physical;
        } catch (CastingException $cause) {
            throw ColumnMismatchException::uncastable($this->definition->name(), $row, $cause);
        }
    }
}
