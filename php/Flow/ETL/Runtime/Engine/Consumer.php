<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Engine;

/**
 * Who gets the rows that leave a plan.
 *
 * @internal
 */
enum Consumer
{
    /** It runs for its writes. */
    case nobody;

    /** The native engine, which takes batches of any size. */
    case engine;

    /** PHP code, which gets the same batches from every engine. */
    case php;

    /** The same as the source of another plan, which can stop taking rows and still succeed. */
    case plan;

    public function isPhp(): bool
    {
        return $this === self::php || $this === self::plan;
    }
}
