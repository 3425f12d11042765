<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

/**
 * Where a pushed condition is tested. The listing keeps a path that a condition fails on, so a condition
 * that can fail is tested on the rows as well, which raises the error only if such a row gets that far.
 *
 * @internal
 */
enum ConditionPlacement
{
    /** The listing settles it. */
    case paths;

    /** It can fail, and nothing stood before it. */
    case pathsThenRows;

    /** It can fail, and stays in its own filter, behind whatever may guard it. */
    case pathsOnly;

    /** It reads body columns. */
    case rows;

    /** It reads a body column, and follows from a condition that the rows are tested for. */
    case implied;

    public function readsBody(): bool
    {
        return $this === self::rows || $this === self::implied;
    }
}
