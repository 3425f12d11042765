<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Join;

use Flow\ETL\Foundation\Exception\SchemaDefinitionNotUniqueException;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Schema;

/**
 * Names the output of a join: the left columns, then the right ones. Without a prefix, a key that has the same name
 * on both sides appears once. Any other right column whose name is taken gets the suffix.
 *
 * @internal
 */
final class JoinColumns
{
    /** @return list<JoinColumn> */
    public static function of(Schema $left, Schema $right, Expression $on, JoinType $type): array
    {
        [$shared, $rightNames, $columns] = [self::shared($on), self::rightNames($left, $right, $on), []];

        foreach ($left->names() as $name) {
            if (!isset($shared[$name]) || $type !== JoinType::right) {
                $columns[$name] = new JoinColumn(
                    $name,
                    $name,
                    isset($shared[$name]) && $type === JoinType::full ? $name : null,
                );
            }
        }

        foreach ($type->hasRightColumns() ? $right->names() : [] as $name) {
            if (!isset($shared[$name]) || $type === JoinType::right) {
                $given = $rightNames[$name];
                $columns[$given] = isset($columns[$given])
                    ? throw SchemaDefinitionNotUniqueException::onBothSides($given)
                    : new JoinColumn($given, null, $name);
            }
        }

        return array_values($columns);
    }

    /** @return array<array-key, string> by its own name, what the join calls each right column; a name may still be taken */
    public static function rightNames(Schema $left, Schema $right, Expression $on): array
    {
        [$shared, $names] = [self::shared($on), []];

        foreach ($right->names() as $name) {
            $prefixed = $on->prefix() . $name;
            $names[$name] = $left->has($prefixed) && !isset($shared[$name]) ? $prefixed . $on->suffix : $prefixed;
        }

        return $names;
    }

    /** @return array<array-key, true> as keys, the columns that appear once */
    public static function shared(Expression $on): array
    {
        $shared = [];

        foreach ($on->prefix() === '' ? $on->columnPairs() : [] as $pair) {
            if ($pair->left === $pair->right) {
                $shared[$pair->left] = true;
            }
        }

        return $shared;
    }
}
