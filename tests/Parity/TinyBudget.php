<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Column\RustBackend;

/** Settings under which a few rows are enough to spill. */
final class TinyBudget
{
    /** @return Part holds a ConfigBuilder */
    public static function config(Dice $dice, Backend $backend): Part
    {
        [$buckets, $size] = [Part::constant($dice->pick([2, 3, 64])), Part::constant($dice->pick([1, 4, 9]))];
        $algorithm = static fn(string $name) => Part::dsl($name)->then('bucketsCount', $buckets)->then(
            'batchSize',
            $size,
        );

        return Part::dsl('config_builder')
            ->then('backend', new Part($backend, $backend::class))
            ->then('maxMemory', Part::constant($dice->pick([1, 1, 5000, 20_000])))
            ->then('threads', Part::constant($dice->pick([1, 4])))
            ->then('morselRows', $size)
            ->then('sort', $algorithm('external_sort'))
            ->then('join', $algorithm('hash_join'))
            ->then('groupBy', $algorithm('hash_group_by'))
            ->then('repartition', $algorithm('hash_repartition'));
    }

    /** @return list<Backend> */
    public static function backends(): array
    {
        return [new PhpBackend(), ...(extension_loaded('flow_php') ? [new RustBackend()] : [])];
    }
}
