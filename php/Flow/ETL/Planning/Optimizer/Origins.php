<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\ExpandColumn;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\FilterByKeys;
use Flow\ETL\Planning\Logical\Node\NumberRows;
use Flow\ETL\Planning\Logical\Node\Prune;
use Flow\ETL\Planning\Logical\Node\Rename;
use Flow\ETL\Planning\Logical\Node\RenameEach;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\Node\Sort;
use Flow\ETL\Planning\Logical\Node\UnpackColumn;
use Flow\ETL\Planning\Logical\Node\Unpivot;
use Flow\ETL\Planning\Logical\Node\WithColumn;
use Flow\ETL\Values\Schema;

/**
 * Follows the columns of a source through the nodes that a filter may be moved ahead of.
 *
 * @internal
 */
final class Origins
{
    /** @param array<array-key, string> $origins the source column behind each name; empty once no filter can move past */
    public function __construct(
        private array $origins,
    ) {}

    /** @return ?ScalarFunction the conjunct in the names of the source, or null if it cannot be tested there */
    public function trace(ScalarFunction $conjunct): ?ScalarFunction
    {
        $columns = Expressions::columns($conjunct) ?? [];
        $isTraced = $columns !== [] && array_diff_key(array_flip($columns), $this->origins) === [];

        return $isTraced && $conjunct->deterministic() ? Expressions::renamed($conjunct, $this->origins) : null;
    }

    /** The column that a node's output column is a copy of, if the node treats each row by itself. */
    public static function behind(Node $node, string $column, Schema $input): ?string
    {
        if (
            $node instanceof Filter
            || $node instanceof Prune
            || $node instanceof FilterByKeys
            || $node instanceof NumberRows
        ) {
            return $input->has($column) ? $column : null;
        }

        $read = $node->needs([$column], $input);
        $origins = new self(array_combine($read, $read));
        $origins->pass($node);

        return $origins->origins[$column] ?? null;
    }

    public function pass(Node $node): void
    {
        if ($node instanceof Rename) {
            $origin = $this->origins[$node->from] ?? null;
            $this->set($node->from, null);
            $this->set($node->to, $origin);
        } elseif ($node instanceof WithColumn && $node->function->deterministic()) {
            $isCopy = is_string($node->column) && $node->function instanceof ColumnReference;
            $this->set($node->name, $isCopy ? $this->origins[$node->function->column] ?? null : null);
        } elseif ($node instanceof Select) {
            [$before, $this->origins] = [$this->origins, []];

            foreach ($node->columns as $column) {
                $this->set($column->name(), $before[$column->to()] ?? null);
            }
        } else {
            $this->origins = match (true) {
                $node instanceof RenameEach => array_combine(array_map(
                    static fn(int|string $name): string => $node->rename((string) $name),
                    array_keys($this->origins),
                ), $this->origins),
                $node instanceof Drop => array_diff_key($this->origins, array_flip($node->columns)),
                ($node instanceof ExpandColumn || $node instanceof UnpackColumn) && $node->function->deterministic(),
                $node instanceof Unpivot,
                    => array_diff_key($this->origins, array_flip($node->changes())),
                $node instanceof Sort => $this->origins,
                default => [],
            };
        }
    }

    private function set(string $name, ?string $origin): void
    {
        if ($origin === null) {
            unset($this->origins[$name]);
        } else {
            $this->origins[$name] = $origin;
        }
    }
}
