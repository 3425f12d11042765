<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Protocol;

use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Types\Type;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;
use Flow\Types\Value\Preview;

/**
 * Spells columns for a table's schema. All are nullable, since the first rows do not speak for later ones.
 *
 * @internal
 */
final class NewColumns
{
    /** @param ?int $lastId the greatest id so far, in a table with column mapping */
    public function __construct(
        private readonly string $uri,
        public ?int $lastId,
    ) {}

    /**
     * @param array<array-key, Type> $types by name
     * @param list<string> $taken the names of the columns that are there
     *
     * @return list<array<string, mixed>>
     */
    public function fields(array $types, array $taken = [], ?string $column = null): array
    {
        $fields = [];

        foreach ($types as $name => $type) {
            $name = (string) $name;
            $twins = array_filter(
                $taken,
                static fn(string $other): bool => mb_strtolower($other) === mb_strtolower($name),
            );

            if ($name === '' || !mb_check_encoding($name, 'UTF-8')) {
                throw $this->refusal('the name ' . Preview::of($name) . ' is empty or not UTF-8. Rename it');
            }

            if ($twins !== []) {
                throw $this->refusal(
                    "the names \"{$name}\" and \""
                    . implode('', $twins)
                    . '" differ only in case, which Delta ignores. Rename one',
                );
            }

            $taken[] = $name;
            $mapping = $this->lastId === null
                ? []
                : [
                    'delta.columnMapping.id' => ++$this->lastId,
                    'delta.columnMapping.physicalName' => 'col-' . RandomId::next(),
                ];
            $fields[] = [
                'name' => $name,
                'type' => $this->type($type, $column ?? $name),
                'nullable' => true,
                'metadata' => (object) $mapping,
            ];
        }

        return $fields;
    }

    /** @return string|array<string, mixed> */
    private function type(Type $type, string $column): string|array
    {
        $type = Types::bare($type);

        return match (true) {
            $type instanceof DecimalType => "decimal({$type->precision},{$type->scale})",
            $type instanceof ListType => [
                'type' => 'array',
                'elementType' => $this->type($type->element(), $column),
                'containsNull' => true,
            ],
            $type instanceof MapType => [
                'type' => 'map',
                'keyType' => $this->type($type->key(), $column),
                'valueType' => $this->type($type->value(), $column),
                'valueContainsNull' => true,
            ],
            $type instanceof StructureType && $type->elements() !== [] => [
                'type' => 'struct',
                'fields' => $this->fields($type->elements(), [], $column),
            ],
            default => match (ColumnKind::of($type)) {
                ColumnKind::Integer => 'long',
                ColumnKind::Float => 'double',
                ColumnKind::Boolean => 'boolean',
                ColumnKind::Binary => 'binary',
                ColumnKind::Date => 'date',
                ColumnKind::DateTime => 'timestamp',
                ColumnKind::String,
                ColumnKind::Json,
                ColumnKind::Enum,
                ColumnKind::Zone,
                ColumnKind::Markup,
                ColumnKind::Uuid,
                    => 'string',
                default => throw $this->refusal(
                    "Delta has no type for the {$type->toString()} in column \"{$column}\". Cast the column, or drop it",
                ),
            },
        };
    }

    private function refusal(string $problem): SchemaMismatchException
    {
        return new SchemaMismatchException("Cannot write to the Delta table \"{$this->uri}\": {$problem}.");
    }
}
