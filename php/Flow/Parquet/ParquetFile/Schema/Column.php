<?php

declare(strict_types=1);

namespace Flow\Parquet\ParquetFile\Schema;

use InvalidArgumentException;

/** A column of a Parquet file, or a part of a nested one. */
final class Column
{
    /**
     * @param list<self> $children
     * @param ?array{int, int} $digits the precision and the scale of a decimal
     */
    private function __construct(
        private readonly string $name,
        private readonly Repetition $repetition,
        private readonly ?PhysicalType $type,
        private readonly ?LogicalType $logicalType,
        private readonly array $children = [],
        private readonly ?array $digits = null,
    ) {}

    /** A column that is neither nested nor a decimal. */
    public static function flat(
        string $name,
        PhysicalType $type,
        ?LogicalType $logicalType = null,
        Repetition $repetition = Repetition::OPTIONAL,
    ): self {
        if ($logicalType === LogicalType::DECIMAL) {
            throw new InvalidArgumentException(
                "The Parquet column \"{$name}\" needs a precision and a scale. Use Column::decimal().",
            );
        }

        if ($logicalType !== null && !$logicalType->annotates($type)) {
            throw new InvalidArgumentException(
                "The Parquet column \"{$name}\" cannot store {$logicalType->name} as {$type->name}. Change one of the two.",
            );
        }

        return new self($name, $repetition, $type, $logicalType);
    }

    /** Stored as `to_parquet()` stores that many digits. */
    public static function decimal(
        string $name,
        int $precision,
        int $scale,
        Repetition $repetition = Repetition::OPTIONAL,
    ): self {
        if ($precision < 1 || $scale < 0 || $scale > $precision) {
            throw new InvalidArgumentException(
                "The Parquet column \"{$name}\" needs a precision of at least 1 and a scale from 0 to the precision, but got ({$precision}, {$scale}).",
            );
        }

        $type = match (true) {
            $precision > 18 => PhysicalType::FIXED_LEN_BYTE_ARRAY,
            $precision > 9 => PhysicalType::INT64,
            default => PhysicalType::INT32,
        };

        return new self($name, $repetition, $type, LogicalType::DECIMAL, digits: [$precision, $scale]);
    }

    public static function list(string $name, self $element, Repetition $repetition = Repetition::OPTIONAL): self
    {
        return new self($name, $repetition, null, LogicalType::LIST, [$element]);
    }

    public static function map(
        string $name,
        self $key,
        self $value,
        Repetition $repetition = Repetition::OPTIONAL,
    ): self {
        return new self($name, $repetition, null, LogicalType::MAP, [$key, $value]);
    }

    /** @param list<self> $fields */
    public static function struct(string $name, array $fields, Repetition $repetition = Repetition::OPTIONAL): self
    {
        return new self($name, $repetition, null, null, $fields);
    }

    public function name(): string
    {
        return $this->name;
    }

    public function repetition(): Repetition
    {
        return $this->repetition;
    }

    /** Null for a nested column. */
    public function type(): ?PhysicalType
    {
        return $this->type;
    }

    public function logicalType(): ?LogicalType
    {
        return $this->logicalType;
    }

    /** @return list<self> a list's element, a map's key and value, or a structure's fields */
    public function children(): array
    {
        return $this->children;
    }

    /** Null unless it is a decimal. */
    public function precision(): ?int
    {
        return $this->digits[0] ?? null;
    }

    /** Null unless it is a decimal. */
    public function scale(): ?int
    {
        return $this->digits[1] ?? null;
    }

    /** For example `optional group tags (LIST) { required byte_array element (STRING) }`. */
    public function toString(): string
    {
        $digits = $this->digits === null ? '' : '(' . implode(',', $this->digits) . ')';
        $children = implode('; ', array_map(static fn(self $child): string => $child->toString(), $this->children));

        return (
            strtolower($this->repetition->name . ' ' . ($this->type->name ?? 'group'))
            . " {$this->name}"
            . ($this->logicalType === null ? '' : " ({$this->logicalType->name}{$digits})")
            . ($this->type === null ? " { {$children} }" : '')
        );
    }
}
