<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Rows;

use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\ColumnBuilder;
use Flow\ETL\Values\Column\RustColumn;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Column as NativeColumn;
use Flow\Native\Rows as NativeRows;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Value\Json;

/**
 * Turns one PHP array per row into columns, and back. Both ways go column by column, which is faster.
 *
 * @internal
 */
final class RowArrays
{
    /** The name that position `$index` gets in a row that is a plain list. */
    public static function positionName(int $index): string
    {
        return sprintf('e%02d', $index);
    }

    /**
     * Casts to the schema and drops keys that it does not name.
     *
     * @param list<array<array-key, mixed>> $rows
     * @param int $firstRow the number that an error gives for the first of these rows
     *
     * @throws ColumnMismatchException for the earliest row that does not fit
     */
    public static function toRows(array $rows, Schema $schema, Backend $backend, int $firstRow = 0): Rows
    {
        $columns = [];
        $failure = null;

        foreach ($schema->all() as $position => $definition) {
            $column = $backend->isNative() ? RustColumn::ofPlainField($definition, $rows, $position) : null;
            $cells = $column === null ? self::cells($rows, $schema, $definition->name()) : [];
            $column ??= $backend->isNative() ? RustColumn::ofPlainValues($definition, $cells) : null;

            try {
                $columns[] = $column ?? (new ColumnBuilder($definition, $backend, $firstRow))
                    ->appendMany($cells)
                    ->finish();
            } catch (ColumnMismatchException $mismatch) {
                $failure =
                    $failure === null || (int) $mismatch->rowIndex < (int) $failure->rowIndex ? $mismatch : $failure;
            }
        }

        return $failure === null ? Rows::of($schema, $columns, count($rows)) : throw $failure;
    }

    /**
     * @param array<array-key, Column> $columns
     *
     * @return list<array<array-key, mixed>>
     */
    public static function fromColumns(array $columns, int $count): array
    {
        $keys = array_keys($columns);

        if (current($columns) instanceof RustColumn) {
            $bytes = 0;

            foreach ($columns as $column) {
                $bytes += $column instanceof RustColumn ? $column->leastBytes() : 0;
            }

            Headroom::require($bytes);

            return NativeRows::toArrays(
                array_fill_keys($keys, null),
                array_map(static fn(Column $column): NativeColumn|array => $column instanceof RustColumn
                    && ColumnKind::of($column->type())->isPlain()
                        ? $column->native
                        : self::values($column), array_values($columns)),
                $count,
            );
        }

        $values = array_map(self::values(...), array_values($columns));

        if (count($values) < 2) {
            return (
                $keys === []
                    ? array_fill(0, max(0, $count), [])
                    : array_map(static fn(mixed $value): array => [$keys[0] => $value], $values[0] ?? [])
            );
        }

        /** @var list<list<mixed>> $lists */
        $lists = array_map(null, ...$values);

        if (array_is_list($columns)) {
            return $lists;
        }

        $rows = [];

        foreach ($lists as $list) {
            $rows[] = array_combine($keys, $list);
        }

        return $rows;
    }

    /**
     * @param list<array<array-key, mixed>> $rows
     *
     * @return list<mixed>
     */
    private static function cells(array $rows, Schema $schema, string $name): array
    {
        $cells = array_column($rows, $name);

        if (count($cells) === count($rows)) {
            return array_values($cells);
        }

        // A row that is a plain list has no names, so its cells match by position.
        $position = match (true) {
            $schema->has('0') => -1,
            preg_match('/^e\d{2,}$/D', $name) === 1 => (int) substr($name, 1),
            default => $schema->indexOf($name),
        };

        return array_map(
            static fn(array $row): mixed => $row[$name] ?? (array_is_list($row) ? $row[$position] ?? null : null),
            $rows,
        );
    }

    /** @return list<mixed> */
    private static function values(Column $column): array
    {
        return self::holdsJson($column->type()) ? array_map(self::decoded(...), $column->values()) : $column->values();
    }

    private static function holdsJson(Type $type): bool
    {
        return match (true) {
            $type instanceof OptionalType => self::holdsJson($type->base()),
            $type instanceof ListType => self::holdsJson($type->element()),
            $type instanceof MapType => self::holdsJson($type->value()),
            $type instanceof StructureType => array_filter($type->elements(), self::holdsJson(...)) !== [],
            default => ColumnKind::of($type) === ColumnKind::Json,
        };
    }

    private static function decoded(mixed $value): mixed
    {
        return match (true) {
            $value instanceof Json => $value->decode(),
            is_array($value) => array_map(self::decoded(...), $value),
            default => $value,
        };
    }
}
