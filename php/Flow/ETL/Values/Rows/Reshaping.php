<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Rows;

use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Types;

/**
 * Brings batches to a schema by the names of their columns, for the methods of Rows.
 *
 * @internal
 */
final class Reshaping
{
    /** @param array<array-key, Rows> $parts */
    public static function concat(Schema $schema, Backend $backend, array $parts): Rows
    {
        $byColumn = [];
        $count = 0;

        foreach ($parts as $part) {
            $count += $part->count();

            foreach (($part->schema()->isSame($schema)
                ? $part
                : $part->matchTo($schema, $backend))->columnList() as $index => $column) {
                $byColumn[$index][] = $column;
            }
        }

        $columns = [];

        foreach ($schema->all() as $index => $definition) {
            $pieces = $byColumn[$index] ?? [];
            $first = $backend->adopt(array_shift($pieces) ?? $backend->column($definition->type(), []));
            $columns[] = $pieces === [] ? $first : $first->concat(...$pieces);
        }

        return Rows::of($schema, $columns, $count);
    }

    public static function cast(Rows $rows, Schema $schema, Backend $backend): Rows
    {
        $columns = [];

        foreach ($schema->all() as $definition) {
            $column = self::columnFor($rows, $definition, $backend);
            $columns[] = Types::equal($column->type(), $definition->type())
                ? $backend->adopt($column)
                : $backend->builder($definition)->appendColumn($column)->finish();
        }

        return Rows::of($schema, Conformance::inOrder($schema, $columns, $rows->count()), $rows->count());
    }

    public static function project(Rows $rows, Schema $schema, Backend $backend): Rows
    {
        $columns = array_map(static fn(Definition $definition): Column => $backend->adopt(self::columnFor(
            $rows,
            $definition,
            $backend,
        )), $schema->all());

        return Rows::of($schema, Conformance::inOrder($schema, $columns, $rows->count()), $rows->count());
    }

    private static function columnFor(Rows $rows, Definition $definition, Backend $backend): Column
    {
        return match (true) {
            $rows->schema()->has($definition->name()) => $rows->column($definition->name()),
            $definition->isNullable(), $rows->count() === 0 => $backend->column($definition->type(), array_fill(
                0,
                max(0, $rows->count()),
                null,
            )),
            default => throw SchemaMismatchException::missingColumn($definition->name()),
        };
    }
}
