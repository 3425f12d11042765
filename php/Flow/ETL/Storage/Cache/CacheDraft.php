<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Values\Rows;

/**
 * An entry that is being written. Dropping it unpublished leaves nothing behind.
 *
 * @internal
 */
interface CacheDraft
{
    public function add(Rows $rows): void;

    public function publish(): void;
}
