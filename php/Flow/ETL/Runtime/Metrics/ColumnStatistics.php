<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Metrics;

use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Text\CellText;
use Flow\Types\Type;

/** Every figure but the count of nulls leaves nulls out. */
final class ColumnStatistics
{
    /**
     * @internal
     * @param array{mixed, mixed} $range the least and the greatest physical value
     * @param array{?int, ?int} $lengths the least and the greatest
     */
    public function __construct(
        private readonly Definition $column,
        private readonly int $nullCount,
        private readonly int $distinctCount,
        private readonly array $range,
        private readonly array $lengths,
    ) {}

    public function name(): string
    {
        return $this->column->name();
    }

    public function type(): Type
    {
        return $this->column->type();
    }

    public function nullCount(): int
    {
        return $this->nullCount;
    }

    /** Exact up to 16,384, and estimated from a sample beyond. */
    public function distinctCount(): int
    {
        return $this->distinctCount;
    }

    /** Null for lists, maps and structures. */
    public function min(): mixed
    {
        return Physical::toValue($this->type(), $this->range[0]);
    }

    public function max(): mixed
    {
        return Physical::toValue($this->type(), $this->range[1]);
    }

    /** The characters of a string, the bytes of a binary, or the items of a list or a map. Null for other types. */
    public function minLength(): ?int
    {
        return $this->lengths[0];
    }

    public function maxLength(): ?int
    {
        return $this->lengths[1];
    }

    /** @return array<string, mixed> with the least and the greatest value as text */
    public function normalize(): array
    {
        [$min, $max] = CellText::column($this->type(), $this->range, DATE_RFC3339, 'Y-m-d');

        return [
            'name' => $this->name(),
            'type' => $this->type()->toString(),
            'null_count' => $this->nullCount,
            'distinct_count' => $this->distinctCount,
            'min' => $min,
            'max' => $max,
            'min_length' => $this->minLength(),
            'max_length' => $this->maxLength(),
        ];
    }
}
