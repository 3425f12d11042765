<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer;

use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\ExpandColumn;
use Flow\ETL\Planning\Logical\Node\Rename;
use Flow\ETL\Planning\Logical\Node\RenameEach;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\Sort;
use Flow\ETL\Planning\Logical\Node\UnpackColumn;
use Flow\ETL\Planning\Logical\Node\WithColumn;

/**
 * Follows columns through the nodes that a filter may be moved ahead of.
 *
 * @internal
 */
final class Origins
{
    /**
     * @param array<array-key, string> $origins the source column behind each name
     * @return array<array-key, string> empty if no filter can move past the node
     */
    public static function after(Node $node, array $origins): array
    {
        if ($node instanceof Select) {
            $selected = [];

            foreach ($node->columns as $column) {
                $selected += self::copy($origins, $column->to(), $column->name());
            }

            return $selected;
        }

        if ($node instanceof RenameEach) {
            $names = array_map(static fn(int|string $name): string => $node->rename(
                (string) $name,
            ), array_keys($origins));

            return array_combine($names, $origins);
        }

        if ($node instanceof WithColumn && $node->function->deterministic()) {
            $copied = is_string($node->column) && $node->function instanceof ColumnReference
                ? self::copy($origins, $node->function->column, $node->name)
                : [];

            return $copied + array_diff_key($origins, [$node->name => true]);
        }

        return match (true) {
            $node instanceof Rename => self::copy($origins, $node->from, $node->to)
                + array_diff_key($origins, [$node->from => true]),
            $node instanceof Drop => array_diff_key($origins, array_flip($node->columns)),
            ($node instanceof ExpandColumn || $node instanceof UnpackColumn) && $node->function->deterministic()
                => array_diff_key($origins, array_flip($node->changes())),
            $node instanceof Sort => $origins,
            default => [],
        };
    }

    /**
     * @param array<array-key, string> $origins
     * @return array<array-key, string>
     */
    private static function copy(array $origins, string $from, string $to): array
    {
        return array_key_exists($from, $origins) ? [$to => $origins[$from]] : [];
    }
}
