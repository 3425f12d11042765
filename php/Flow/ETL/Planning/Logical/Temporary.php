<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

/**
 * Names the columns that a node's steps pass to each other and drop again.
 *
 * @internal
 */
final class Temporary
{
    /**
     * @param string $label what the column holds, since an error may print its name
     * @param list<string> $taken
     */
    public static function name(string $label, array $taken): string
    {
        return in_array($label, $taken, true) ? self::name("{$label}'", $taken) : $label;
    }
}
