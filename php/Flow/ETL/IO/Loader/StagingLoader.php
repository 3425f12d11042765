<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Loader;
use Flow\ETL\Values\Schema;

/**
 * A loader that publishes all of its rows or none, so it cannot go on after a batch has failed.
 *
 * @internal
 */
interface StagingLoader extends Loader, Closure, Discardable
{
    /** Called before any row is read, so that a run without rows can publish too. */
    public function begin(Schema $schema, Resources $resources = new Resources()): void;
}
