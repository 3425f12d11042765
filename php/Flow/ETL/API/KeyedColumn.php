<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Named;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\ScalarFunction;

/**
 * An item that a verb is given under a string key, as in `select(['net' => ref('total')])`.
 *
 * @internal
 */
final class KeyedColumn
{
    /** What is no column stays as it is, for the verb to judge. */
    public static function of(string $name, mixed $item): mixed
    {
        return match (true) {
            is_string($item), is_int($item) => new ColumnReference((string) $item, $name),
            $item instanceof BuiltinFunction => $item->as($name),
            $item instanceof ScalarFunction => new Named($item, $name),
            $item instanceof AggregatingFunction => throw new InvalidArgumentException(
                "The key \"{$name}\" cannot name an aggregate of your own, which names its result itself. Leave the key out, and rename() the column.",
            ),
            default => $item,
        };
    }
}
