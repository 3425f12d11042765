<?php

declare(strict_types=1);

namespace Flow\Native;

/**
 * The keys of one side of a join, for skipping rows of another. A few other values pass too.
 *
 * @internal
 */
class KeyFilter
{
    /** @param list<Column> $parts the pieces of one column */
    public static function of(array $parts): KeyFilter {}

    /** @return list<int> the rows that may match */
    public function select(Column $keys): array {}
}
