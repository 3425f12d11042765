<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Write;

use Flow\ETL\Values\Schema;

/**
 * What a loader does with its rows, as SQL.
 *
 * @internal
 */
interface Operation
{
    /** @return list<string> the columns that are bound for each row, in order */
    public function columns(Schema $schema): array;

    /** @return list<string> the columns whose values must not repeat within one statement */
    public function keys(Target $target): array;

    /** @return list<string> the columns by which rows are looked up */
    public function matched(Schema $schema): array;

    public function takesManyRows(Target $target): bool;

    /** @param list<string> $columns */
    public function sql(Target $target, array $columns, int $rows): string;
}
