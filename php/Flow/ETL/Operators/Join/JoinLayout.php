<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Join;

use Flow\ETL\Values\Column\PhpColumn;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/**
 * A join by column position. The two columns of a key have the same type.
 *
 * @internal
 */
final class JoinLayout
{
    /**
     * @param list<int> $leftKeys none in a cross join, which is an inner join of every pair
     * @param list<int> $rightKeys
     * @param list<array{?int, ?int}> $columns for each output column, its position on the left and on the right. Only
     *     the shared key of a full join has both: it is the left value in a row with a left side, else the right one.
     * @param ?list<list<int>> $alternatives null if all keys must be equal; else it is enough that the keys at the
     *     positions in any one list are
     */
    public function __construct(
        public readonly JoinType $type,
        public readonly Schema $left,
        public readonly Schema $right,
        public readonly Schema $output,
        public readonly array $leftKeys,
        public readonly array $rightKeys,
        public readonly array $columns,
        public readonly ?array $alternatives,
    ) {}

    /** @param JoinType $type one that gives some of the rows, with the same columns */
    public function narrowedTo(JoinType $type): self
    {
        return new self(
            $type,
            $this->left,
            $this->right,
            $this->output,
            $this->leftKeys,
            $this->rightKeys,
            $this->columns,
            $this->alternatives,
        );
    }

    /** The same pairs from the sides the other way round, which is not for a semi or an anti join. */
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
            $this->rightKeys,
            $this->leftKeys,
            array_map(static fn(array $sides): array => [$sides[1], $sides[0]], $this->columns),
            $this->alternatives,
        );
    }

    /**
     * @param list<int> $keys those of one side
     * @return list<list<int>> the key columns of each alternative
     */
    public function keysByAlternative(array $keys): array
    {
        return array_map(
            static fn(array $positions): array => array_map(
                static fn(int $position): int => $keys[$position],
                $positions,
            ),
            $this->alternatives ?? [array_keys($keys)],
        );
    }

    /**
     * Builds output rows from pairs of row positions.
     *
     * @param list<int> $leftRows
     * @param list<int> $rightRows JoinTable::END where there is no right row
     */
    public function pairs(Rows $left, array $leftRows, Rows $right, array $rightRows): Rows
    {
        $columns = [];

        foreach ($this->output->all() as $index => $definition) {
            [$onLeft, $onRight] = $this->columns[$index];
            $source = ($onLeft === null ? $right->columnAt((int) $onRight) : $left->columnAt($onLeft))->physicals();
            $values = [];

            foreach ($onLeft === null ? $rightRows : $leftRows as $row) {
                $values[] = $source[$row] ?? null;
            }

            $columns[] = new PhpColumn($definition->type(), $values);
        }

        return Rows::of($this->output, $columns, count($leftRows));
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
