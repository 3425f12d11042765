<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\Tests\Parity\User\Fingerprint;

/**
 * Makes a pipeline comparable under any budget. Only a sort keeps its order when it spills. So after any other such
 * verb, the rows are sorted by their whole content before something can tell their order, which compares them as a
 * multiset. That sort is in memory, so it does not rely on what is being tested.
 */
final class SpillOrder
{
    private const REORDERING = [
        'aggregate',
        'aggregateBy',
        'join',
        'joinEach',
        'joinAsOf',
        'except',
        'intersect',
        'distinct',
        'crossJoin',
        'dropDuplicates',
        'repartition',
        'valueCounts',
        'diff',
    ];

    private const BLIND_TO_ORDER = [
        'filter',
        'filters',
        'withColumn',
        'withColumns',
        'select',
        'drop',
        'rename',
        'renameEach',
        'duplicateRow',
        'unpivot',
        'sortBy',
        'join',
        'crossJoin',
        'repartition',
        'collectRefs',
    ];

    /**
     * @param list<array{string, list<Part>}> $calls
     * @return list<array{string, list<Part>}>
     */
    public static function hidden(array $calls, bool $sumsFloats): array
    {
        // A handler drops whole batches, so with one, every step can tell the order.
        $blind = in_array('onError', array_column($calls, 0), true) ? [] : self::BLIND_TO_ORDER;
        [$hidden, $isReordered] = [[], false];

        foreach ($calls as [$method, $arguments]) {
            $isWindow = str_contains(Part::callText($method, $arguments), '->over(');

            if ($isReordered && ($isWindow || !in_array($method, $blind, true))) {
                [$hidden, $isReordered] = [[...$hidden, ...self::sort($sumsFloats)], false];
            }

            $hidden[] = [$method, $arguments];
            $isReordered = $isReordered || $isWindow || in_array($method, self::REORDERING, true);
        }

        return $isReordered ? [...$hidden, ...self::sort($sumsFloats)] : $hidden;
    }

    private static function sort(bool $sumsFloats): array
    {
        $key = Part::constant('whole row');

        return [
            ['withColumn', [$key, new Part(new Fingerprint(rounds: $sumsFloats), 'new Fingerprint()')]],
            ['sortBy', [$key, Part::dsl('memory_sort')]],
            ['drop', [$key]],
        ];
    }
}
