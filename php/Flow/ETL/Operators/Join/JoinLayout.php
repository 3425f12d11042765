<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Join;

use Flow\ETL\Values\Column\PhpColumn;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/**
 * A join by column position.
 *
 * @internal
 */
final class JoinLayout
{
    /**
     * @param JoinKeys $keys those that every pair meets; with no condition either, every pair matches
     * @param list<array{?int, ?int}> $columns for each output column, its position on the left and on the right. Only
     *     the shared key of a full join has both: it is the left value in a row with a left side, else the right one.
     */
    public function __construct(
        public readonly JoinType $type,
        public readonly Schema $left,
        public readonly Schema $right,
        public readonly Schema $output,
        public readonly JoinKeys $keys,
        public readonly array $columns,
        public readonly ?JoinCondition $condition,
    ) {}

    /** @param JoinType $type one that gives some of the rows, with the same columns */
    public function narrowedTo(JoinType $type): self
    {
        return new self($type, $this->left, $this->right, $this->output, $this->keys, $this->columns, $this->condition);
    }

    /** The same pairs from the sides the other way round, which is not for a semi or an anti join, or one with a condition. */
    public function mirrored(): self
    {
        return new self(
            match ($this->type) {
                JoinType::left => JoinType::right,
                JoinType::right => JoinType::left,
                default => $this->type,
            },
            $this->right,
            $this->left,
            $this->output,
            $this->keys->mirrored(),
            array_map(static fn(array $sides): array => [$sides[1], $sides[0]], $this->columns),
            null,
        );
    }

    /**
     * Builds rows from pairs of row positions.
     *
     * @param list<array{?int, ?int}> $positions of the schema's columns, on the left and on the right
     * @param array{Rows, list<int>} $left
     * @param array{Rows, list<int>} $right with JoinTable::END where there is no right row
     */
    public static function gather(Schema $schema, array $positions, array $left, array $right): Rows
    {
        $columns = [];

        foreach ($schema->all() as $index => $definition) {
            [$onLeft, $onRight] = $positions[$index];
            [$side, $rows] = $onLeft === null ? $right : $left;
            [$source, $values] = [$side->columnAt($onLeft ?? (int) $onRight)->physicals(), []];

            foreach ($rows as $row) {
                $values[] = $source[$row] ?? null;
            }

            $columns[] = new PhpColumn($definition->type(), $values);
        }

        return Rows::of($schema, $columns, count($left[1]));
    }

    /** Builds output rows from rows of one side, with null for the other. */
    public function alone(Rows $rows, bool $isLeft): Rows
    {
        $columns = [];

        foreach ($this->output->all() as $index => $definition) {
            $position = $this->columns[$index][$isLeft ? 0 : 1];
            $columns[] = $position === null
                ? new PhpColumn($definition->type(), array_fill(0, max(0, $rows->count()), null))
                : $rows->columnAt($position);
        }

        return Rows::of($this->output, $columns, $rows->count());
    }
}
