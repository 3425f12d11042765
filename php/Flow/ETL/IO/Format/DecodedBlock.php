<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/**
 * The values of some records, handed out as the runs of rows between the bad ones.
 *
 * @internal
 */
final class DecodedBlock
{
    private int $next = 0;

    /** @param array<array-key, array<int, mixed>> $physicals by column name; a column that is not there is null */
    public function __construct(
        private readonly array $physicals,
        private readonly Schema $wanted,
        private readonly Backend $backend,
    ) {}

    /**
     * @param int $skipped how many rows from `$end` on are bad
     *
     * @return list<Rows> those before `$end` that have not been handed out, if any
     */
    public function before(int $end, int $skipped = 0): array
    {
        [$first, $count, $this->next] = [$this->next, $end - $this->next, $end + $skipped];

        if ($count < 1) {
            return [];
        }

        $columns = array_map(fn(Definition $column): Column => $this->backend->column(
            $column->type(),
            isset($this->physicals[$column->name()])
                ? array_values(array_slice($this->physicals[$column->name()], $first, $count))
                : array_fill(0, $count, null),
        ), $this->wanted->all());

        return [Rows::of($this->wanted, $columns, $count)];
    }
}
