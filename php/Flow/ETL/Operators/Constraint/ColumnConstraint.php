<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Constraint;

use Flow\ETL\Operators\Constraint;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Types\Value\Preview;

/**
 * A built-in constraint, which names its columns and remembers rows for one run only.
 *
 * @internal
 */
abstract class ColumnConstraint implements Constraint
{
    /** @return list<string> */
    abstract public function columns(): array;

    /** Checks the columns, and gives a copy that has seen no rows. */
    abstract public function start(Schema $schema): Constraint;

    protected function values(Rows $rows, int $index): string
    {
        return implode(', ', array_map(
            static fn(string $name): string => "{$name} = " . Preview::of($rows->column($name)->value($index)),
            $this->columns(),
        ));
    }
}
