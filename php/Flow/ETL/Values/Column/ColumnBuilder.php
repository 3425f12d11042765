<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Column;

use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

/** Collects PHP values into a column, casting each to the definition's type. */
final class ColumnBuilder
{
    /** @var list<list<mixed>> */
    private array $chunks = [];

    /** @param int $nextRow the row number that an error gives for the first value */
    public function __construct(
        private readonly Definition $definition,
        private readonly Backend $backend,
        private int $nextRow = 0,
    ) {}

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
        $type = $this->definition->type();
        $ready = match ($type::class) {
            IntegerType::class => array_filter($list, is_int(...)),
            FloatType::class => array_filter($list, is_float(...)),
            BooleanType::class => array_filter($list, is_bool(...)),
            StringType::class, BinaryType::class => array_filter($list, is_string(...)),
            default => [],
        };

        $this->chunks[] = count($ready) === count($list)
            ? $list
            : array_values(array_replace($list, $this->cast(array_diff_key($list, $ready))));
        $this->nextRow += count($list);

        return $this;
    }

    public function finish(): Column
    {
        return $this->backend->column($this->definition->type(), array_merge(...$this->chunks));
    }

    /**
     * @param array<int, mixed> $values
     *
     * @return array<int, mixed> the physicals of those that are not null
     */
    private function cast(array $values): array
    {
        $type = $this->definition->type();
        $nullable = $this->definition->isNullable();
        $physicals = [];

        foreach ($values as $index => $value) {
            if ($value === null && !$nullable) {
                throw ColumnMismatchException::unexpectedNull($this->definition->name(), $this->nextRow + $index);
            }

            // PHP's string cast keeps only 14 digits, and stored text must not lose the rest.
            if (is_float($value) && $type instanceof StringType && is_finite($value)) {
                $value = sprintf('%.*H', -1, $value);
            }

            try {
                if ($value !== null) {
                    $physicals[$index] = Physical::fromValue($type, $value);
                }
            } catch (CastingException $cause) {
                throw ColumnMismatchException::uncastable($this->definition->name(), $this->nextRow + $index, $cause);
            }
        }

        return $physicals;
    }
}
