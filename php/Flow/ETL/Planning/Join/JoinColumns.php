<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Join;

use Flow\ETL\Foundation\Exception\SchemaDefinitionNotUniqueException;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Schema;

/**
 * Names the output of a join: the left columns, then the right ones. Without a prefix, a key that has the same name
 * on both sides appears once.
 *
 * @internal
 */
final class JoinColumns
{
    /** @return list<JoinColumn> */
    public static function of(Schema $left, Schema $right, Expression $on, JoinType $type): array
    {
        $shared = [];

        foreach ($on->prefix() === '' ? $on->equalities() : [] as $equality) {
            if ($equality->left === $equality->right) {
                $shared[$equality->left] = true;
            }
        }

        $columns = [];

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
                $prefixed = $on->prefix() . $name;
                $columns[$prefixed] = isset($columns[$prefixed])
                    ? throw SchemaDefinitionNotUniqueException::onBothSides($prefixed)
                    : new JoinColumn($prefixed, null, $name);
            }
        }

        return array_values($columns);
    }
}
