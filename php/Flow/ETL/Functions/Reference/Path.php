<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Reference;

use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Functions\Arrays\Access;
use Flow\ETL\Functions\Arrays\Containers;
use Flow\ETL\Functions\Arrays\KeyPath;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Schema;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/**
 * Reads a name that no column has, such as `props.sku`, as a path into the column with the longest name that begins it.
 * A field that the type rules out is a mistake. A key that only some values lack is null in those.
 *
 * @internal
 */
final class Path
{
    /**
     * @param bool $mayLack whether a missing key is null, and not a failure
     *
     * @throws SchemaDefinitionNotFoundException
     */
    public static function read(string $name, Schema $schema, bool $mayLack = true): ScalarFunction
    {
        $root = $name;

        while (!$schema->has($root)) {
            $dot = strrpos($root, '.');
            $root = $dot === false ? throw self::unknown($name, $schema) : substr($root, 0, $dot);
        }

        $rest = substr($name, strlen($root) + 1);
        $path = $rest === '' ? throw self::unknown($name, $schema) : new KeyPath($rest);
        [$type, $reached, $steps] = [$schema->get($root)->type(), $root, []];

        foreach ($path->keys as $step => $key) {
            $fields = self::fields($type);
            $isOpen =
                $fields === []
                && Containers::isContainer($type)
                && !$type instanceof StructureType
                && (!$type instanceof ListType || preg_match('/^\d+$/D', $key) === 1);

            if (!$isOpen && !array_key_exists($key, $fields)) {
                return match (true) {
                    $path->optional[$step] => Access::get(new ColumnReference($root), $rest),
                    $fields === [] => throw self::unknown($name, $schema),
                    default => throw SchemaDefinitionNotFoundException::field(
                        $reached,
                        $key,
                        array_map(strval(...), array_keys($fields)),
                    ),
                };
            }

            $steps[] = ($isOpen && $mayLack ? '?' : '') . str_replace('.', '\.', $key);
            [$type, $reached] = [Types::bare($fields[$key] ?? Containers::item($type)), "{$reached}.{$key}"];
        }

        return Access::get(new ColumnReference($root), implode('.', $steps));
    }

    /** @return array<array-key, Type> none if the type does not tell them */
    private static function fields(Type $type): array
    {
        return match (true) {
            $type instanceof StructureType => $type->elements(),
            $type instanceof MapType => $type->members,
            default => [],
        };
    }

    private static function unknown(string $name, Schema $schema): SchemaDefinitionNotFoundException
    {
        $names = $schema->names();

        foreach (str_contains($name, '.') ? $schema->all() : [] as $column) {
            foreach (array_keys(self::fields($column->type())) as $field) {
                $names[] = "{$column->name()}.{$field}";
            }
        }

        return SchemaDefinitionNotFoundException::named($name, $names);
    }
}
