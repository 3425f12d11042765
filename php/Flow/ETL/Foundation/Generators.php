<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation;

use Generator;

/** @internal */
final class Generators
{
    /**
     * For steps that are run by `next()` or `iterator_count()`. PHP 8.5.9 can crash when a generator throws straight into
     * such a built-in call, and thereby frees another that has a `finally`.
     *
     * @template T
     * @param iterable<T> $items
     * @return Generator<int, T>
     */
    public static function relayed(iterable $items): Generator
    {
        foreach ($items as $item) {
            yield $item;
        }
    }
}
