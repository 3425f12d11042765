<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Inference;

use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Column\Exactness;
use Flow\ETL\Values\Rows\RowArrays;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\TypeDetector;
use Flow\Types\Types;
use Flow\Types\Value\Preview;

use function gettype;

/**
 * Infers a schema from PHP values, and later checks that unsampled rows agree with it.
 *
 * @internal
 */
final class ValueSchema
{
    private const LONG_INTEGERS = 'it holds floats and integers that are too long for a float. Declare it as a decimal, or cast() it to one.';

    /** @var array<array-key, Type> */
    private array $types = [];

    /** @var array<array-key, array<string, true>> the scalar types already merged into each column */
    private array $scalars = [];

    /** @var array<array-key, true> */
    private array $holdsLongInteger = [];

    public function __construct(
        private readonly SchemaInference $settings,
    ) {}

    /** @param list<array<array-key, mixed>> $rows */
    public function observe(array $rows): void
    {
        foreach ($rows as $row) {
            /** @var mixed $value */
            foreach (self::named($row) as $name => $value) {
                if (
                    is_int($value)
                    && ($value > Exactness::INTEGERS_IN_FLOAT || $value < -Exactness::INTEGERS_IN_FLOAT)
                ) {
                    $this->holdsLongInteger[$name] = true;
                }

                if (!is_array($value) && !is_object($value)) {
                    if ($this->scalars[$name][gettype($value)] ?? false) {
                        continue;
                    }

                    $this->scalars[$name][gettype($value)] = true;
                }

                $type = TypeDetector::detect($value);
                $this->types[$name] = Types::merge($this->types[$name] ?? $type, $type);
            }
        }
    }

    public function schema(): Schema
    {
        $definitions = [];

        foreach ($this->types as $name => $observed) {
            try {
                $definitions[] = new Definition((string) $name, $this->settle($name, Types::bare($observed)), true);
            } catch (InvalidArgumentException $cause) {
                throw new InferredSchemaException(
                    "Cannot infer a type for column \"{$name}\". {$cause->getMessage()}",
                    0,
                    $cause,
                );
            }
        }

        return new Schema(...$definitions);
    }

    /**
     * Checks rows that were not sampled, since a cast alone would round 1.5 into an integer column.
     *
     * @param list<array<array-key, mixed>> $rows
     * @param array<array-key, Type> $declared the columns that a cast does check
     *
     * @return ?array{int, InferredSchemaException} the position in `$rows` of the first misfit, and its error
     */
    public function firstMisfit(Schema $schema, array $rows, int $firstRow, array $declared = []): ?array
    {
        $types = array_map(static fn(Definition $definition): Type => $definition->type(), $schema->definitions());
        $accepted = [];

        foreach ($rows as $index => $row) {
            /** @var mixed $value */
            foreach (self::named($row) as $name => $value) {
                if (($accepted[$name] ?? null) === gettype($value) || isset($declared[$name])) {
                    continue;
                }

                $type = $types[$name] ?? null;

                if ($type === null) {
                    return [$index, InferredSchemaException::unseenColumn((string) $name, $firstRow + $index)];
                }

                // A column that the sample left empty is text only for want of a value.
                $isFirst = $value !== null && !is_string($value) && $this->isEmpty($name);

                if (is_scalar($value) && $type->isValid($value)) {
                    $accepted[$name] = gettype($value);

                    continue;
                }

                if ($isFirst || $value !== null && !self::holds($type, $value)) {
                    return [
                        $index,
                        InferredSchemaException::misfit(
                            (string) $name,
                            $firstRow + $index,
                            Preview::of($value),
                            $type->toString(),
                        ),
                    ];
                }
            }
        }

        return null;
    }

    private function settle(int|string $name, Type $type): Type
    {
        $lossy = $type instanceof FloatType && array_key_exists($name, $this->holdsLongInteger);

        if ($type instanceof NullType || $this->settings->allStrings) {
            return new StringType();
        }

        if ($lossy) {
            return new StringType(misordering: self::LONG_INTEGERS);
        }

        if ($this->settings->allows(ColumnKind::of($type))) {
            return $type;
        }

        return match (true) {
            $type instanceof IntegerType && $this->settings->allows(ColumnKind::Float) => $this->settle(
                $name,
                new FloatType(),
            ),
            $type instanceof DateType && $this->settings->allows(ColumnKind::DateTime) => new DateTimeType(),
            default => new StringType(),
        };
    }

    private function isEmpty(int|string $name): bool
    {
        return !$this->settings->allStrings && ($this->types[$name] ?? null) instanceof NullType;
    }

    private static function holds(Type $type, mixed $value): bool
    {
        // A date would also take a midnight in another zone, which is another instant.
        if (!$type instanceof DateType && $type->isValid($value)) {
            return true;
        }

        if (is_int($value) && $type instanceof FloatType) {
            return abs($value) <= Exactness::INTEGERS_IN_FLOAT;
        }

        return Types::equal(Types::merge($type, TypeDetector::detect($value)), $type);
    }

    /**
     * @param array<array-key, mixed> $row
     *
     * @return array<array-key, mixed>
     */
    private static function named(array $row): array
    {
        return (
            array_is_list($row) ? array_combine(array_map(RowArrays::positionName(...), array_keys($row)), $row) : $row
        );
    }
}
