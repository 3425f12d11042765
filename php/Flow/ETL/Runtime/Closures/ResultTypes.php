<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Closures;

use Exception;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\RowClosure;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\Inference\ValueSchema;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Value\Serialized;

/**
 * Infers a schema from all that a closure returns. PHP values say less than a column's type does, as a decimal is a string
 * and json an array. So a column that comes back as it went in stays as it is, and a decimal one while its values fit.
 *
 * @internal
 */
final class ResultTypes
{
    private readonly ValueSchema $values;

    /** @var array<array-key, Definition> the columns of the input that every result has held unchanged */
    private array $untouched;

    /** @var array<array-key, Definition> those whose type has held every value */
    private array $fitting;

    private bool $isEmpty = true;

    /** @param ?string $column the one that the closure computes; null if it gives whole rows */
    public function __construct(
        private readonly Schema $input,
        private readonly ?string $column,
    ) {
        $this->values = new ValueSchema(new SchemaInference());
        $this->untouched = $column === null
            ? $input->definitions()
            : array_intersect_key($input->definitions(), [$column => true]);
        $this->fitting = $this->untouched;
    }

    /**
     * Notes a result, and gives it as the bytes of a row.
     *
     * @param array<array-key, mixed> $row what the closure was given
     */
    public function pack(mixed $result, array $row): string
    {
        $record = $this->column === null ? RowClosure::returnedRow($result) : [$this->column => $result];

        try {
            $bytes = Serialized::of($record);
        } catch (Exception $cause) {
            throw new EvaluationException(
                "The closure returned a value that no column can hold: {$cause->getMessage()}.",
                previous: $cause,
            );
        }

        $this->values->observe([$record]);
        $this->isEmpty = false;

        foreach ($this->fitting as $name => $definition) {
            /** @var mixed $value */
            $value = $record[$name] ?? null;

            if ($value === $row[$name]) {
                continue;
            }

            unset($this->untouched[$name]);
            $type = $definition->type();

            if ($value !== null && !($type instanceof DecimalType && $type->isValid($value))) {
                unset($this->fitting[$name]);
            }
        }

        return $bytes;
    }

    public function isUntouched(string $column): bool
    {
        return array_key_exists($column, $this->untouched);
    }

    /** That of the whole result. With no rows, nothing is known of what the closure would have changed. */
    public function schema(): Schema
    {
        $definitions = array_map(
            fn(Definition $inferred): Definition => (
                $this->untouched[$inferred->name()] ?? ($this->fitting[$inferred->name()] ?? $inferred)->makeNullable()
            ),
            $this->values->schema()->all(),
        );

        return match (true) {
            $this->column === null => $this->isEmpty ? $this->input : new Schema(...$definitions),
            $this->isEmpty => $this->input->put(new Definition($this->column, new NullType(), nullable: true)),
            // PHP takes a row whose only name is 0 for a list.
            default => $this->input->put($definitions[0]->rename($this->column)),
        };
    }
}
