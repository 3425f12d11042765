<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database;

use Closure;
use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\Types\Value\Floats;
use Generator;

/**
 * Pages by key. Each page is fetched with one row more, and the next starts at the keys of that row. So the server
 * decides which keys are equal: a tie at the edge brings a row back, which shows, and cannot hide one.
 *
 * @internal
 */
final class KeyPages
{
    /**
     * @param list<string> $keys the columns that hold them
     * @param Closure(?array<array-key, mixed>, int): list<array<array-key, mixed>> $fetch gives that many records, from
     *     the keys of a record on or from the start
     *
     * @return Generator<int, non-empty-list<array<array-key, mixed>>>
     */
    public static function of(array $keys, PageSize $sizes, Closure $fetch): Generator
    {
        $from = null;
        $size = min($sizes->next(), PHP_INT_MAX - 1);
        $records = $sizes->measure(static fn(): array => $fetch(null, $size + 1));

        while (($page = array_slice($records, 0, $size)) !== []) {
            yield $page;

            if (!isset($records[$size])) {
                return;
            }

            $next = $records[$size];
            $size = $sizes->next();
            $records = $sizes->measure(static fn(): array => $fetch($next, $size + 1));
            [$expected] = self::texts($keys, [$next]);
            $found = self::texts($keys, $records);

            if (array_intersect_key(array_flip($found), array_flip(self::texts($keys, $page))) !== []) {
                throw DatabaseException::repeatedKey();
            }

            // All is well if that row has been deleted meanwhile.
            if (
                ($found[0] ?? null) !== $expected
                && in_array($expected, self::texts($keys, $fetch($from, count($page) + 1)), true)
            ) {
                throw in_array($expected, $found, true)
                    ? DatabaseException::repeatedKey()
                    : DatabaseException::incomparableKey();
            }

            $from = $next;
        }
    }

    /**
     * @param list<string> $keys
     * @param list<array<array-key, mixed>> $records
     *
     * @return list<string> the keys of each record as one text
     */
    private static function texts(array $keys, array $records): array
    {
        return Floats::unrounded(static fn(): array => array_map(
            static fn(array $record): string => serialize(array_intersect_key($record, array_flip($keys))),
            $records,
        ));
    }
}
