<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\IO\RowCaster;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Brings the batches of several sources to one schema.
 *
 * @internal
 */
final class Relay
{
    /** @param list<Schema> $schemas */
    public static function schema(array $schemas): Schema
    {
        return array_reduce(
            $schemas,
            static fn(Schema $merged, Schema $next): Schema => $merged->merge($next),
            new Schema(),
        );
    }

    /** Casts one source of from_all() to the merged schema. Integers and floats unite as floats, which do not hold every integer. */
    public static function caster(int $position, Schema $merged, Backend $backend): RowCaster
    {
        return new RowCaster(
            $merged,
            $backend,
            sprintf('Cannot unite source %d of from_all() with the others.', $position + 1),
        );
    }

    /**
     * Passes batches on as the schema has them, and a stop signal back.
     *
     * @param Generator<int, Rows, ?Signal, void> $batches
     * @param ?RowCaster $caster to the same schema, if a value that would be rounded is to be refused
     * @return Generator<int, Rows, ?Signal, bool> returns whether it was stopped
     */
    public static function batches(
        Generator $batches,
        Schema $schema,
        Backend $backend,
        ?RowCaster $caster = null,
    ): Generator {
        /** @var mixed $batch */
        foreach ($batches as $batch) {
            // What is not a batch is for the scan to judge.
            /** @var iterable<Rows> $relayed */
            $relayed = $batch instanceof Rows && !$batch->schema()->isSame($schema)
                ? $caster?->cast($batch) ?? [$batch->castTo($schema, $backend)]
                : [$batch];

            foreach ($relayed as $rows) {
                $signal = yield $rows;

                if ($signal === Signal::STOP) {
                    $batches->send(Signal::STOP);

                    return true;
                }
            }
        }

        return false;
    }
}
