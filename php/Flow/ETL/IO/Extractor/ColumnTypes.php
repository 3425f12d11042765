<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Functions\Conversion\Conversions;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;

/**
 * The types given to `withTypes()`.
 *
 * @internal
 */
final readonly class ColumnTypes
{
    /** @param array<array-key, Type> $types by column */
    private function __construct(
        public array $types,
    ) {}

    /** @param array<array-key, mixed> $types */
    public static function of(array $types, ?self $earlier): self
    {
        $example = "as in withTypes(['price' => type_decimal(12, 2)])";

        if ($types !== [] && array_is_list($types)) {
            throw new InvalidArgumentException("withTypes() needs types by the names of their columns, {$example}.");
        }

        return new self(array_map(static fn(mixed $type): Type => match (true) {
            $type instanceof Type => $type,
            is_string($type) => Conversions::named($type),
            default => throw new InvalidArgumentException(
                "withTypes() needs types, {$example}, but got " . get_debug_type($type) . '.',
            ),
        }, $types) + ($earlier->types ?? []));
    }

    /** @return list<string> */
    public function names(): array
    {
        return array_map(strval(...), array_keys($this->types));
    }

    /**
     * Throws for a column that the schema lacks.
     *
     * @param list<string> $elsewhere columns that the source has besides
     */
    public function apply(Schema $schema, array $elsewhere = []): Schema
    {
        foreach ($schema->count() === 0 ? [] : $this->names() as $name) {
            if ($schema->has($name) || !in_array($name, $elsewhere, true)) {
                $column = $schema->findDefinition($name) ?? throw SchemaDefinitionNotFoundException::named($name, [
                    ...$schema->names(),
                    ...$elsewhere,
                ]);
                $schema = $schema->replace($name, $column->withType($this->types[$name], $column->isNullable()));
            }
        }

        return $schema;
    }
}
