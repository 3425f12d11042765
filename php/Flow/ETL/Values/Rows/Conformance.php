<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Rows;

use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Types;

/**
 * Checks that columns are what a schema says, and gives them its exact types.
 *
 * @internal
 */
final class Conformance
{
    /**
     * @param array<array-key, Column> $columns by position or by name
     *
     * @return list<Column>
     */
    public static function columns(Schema $schema, array $columns, int $count): array
    {
        $extra = array_key_first(array_diff_key($columns, $schema->definitions()));

        // Columns named "0", "1" and so on look like a list, so names are tried first.
        if ($extra !== null) {
            return array_is_list($columns)
                ? self::inOrder($schema, $columns, $count)
                : throw SchemaMismatchException::extraColumn((string) $extra);
        }

        return self::inOrder(
            $schema,
            array_is_list($columns) && count($columns) === $schema->count()
                ? $columns
                : array_map(
                    static fn(string $name): Column => $columns[$name] ?? throw SchemaMismatchException::missingColumn(
                        $name,
                    ),
                    $schema->names(),
                ),
            $count,
        );
    }

    /**
     * @param list<Column> $columns
     *
     * @return list<Column>
     */
    public static function inOrder(Schema $schema, array $columns, int $count): array
    {
        if (count($columns) !== $schema->count()) {
            throw SchemaMismatchException::columnCount($schema->count(), count($columns));
        }

        return array_map(
            static fn(Definition $definition, Column $column): Column => self::column($definition, $column, $count),
            $schema->all(),
            $columns,
        );
    }

    private static function column(Definition $definition, Column $column, int $count): Column
    {
        if ($column->count() !== $count) {
            throw ColumnMismatchException::wrongLength($definition->name(), $count, $column->count());
        }

        if (!$definition->isNullable() && $column->nullCount() > 0) {
            throw ColumnMismatchException::unexpectedNull(
                $definition->name(),
                (int) array_search(null, $column->physicals(), true),
            );
        }

        $type = $definition->type();

        if (Types::equal($column->type(), $type)) {
            return $column;
        }

        $retyped = Physical::sameLayout($column->type(), $type) ? $column->withType($type) : null;

        // The layout says nothing about nulls inside containers, or about which strings are numeric.
        if (
            $retyped === null
            || count(array_filter($retyped->values(), Types::optional($type)->isValid(...))) !== $count
        ) {
            throw ColumnMismatchException::wrongType(
                $definition->name(),
                $type->toString(),
                $column->type()->toString(),
            );
        }

        return $retyped;
    }
}
