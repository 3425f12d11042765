<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

/**
 * A source that can tell where each of its rows stands.
 *
 * @internal
 */
interface PlacedSource
{
    /** A copy whose rows end with the columns of `Places`. */
    public function withPlaces(): static;
}
