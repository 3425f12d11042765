<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\IO\Loader;

/**
 * The loader of one `withCorruptedRecords()` or `check()`. All copies of that source or step share this object, by
 * which a run knows that it meets the same rejects again.
 *
 * @internal
 */
final readonly class RejectTarget
{
    public function __construct(
        public Loader $loader,
    ) {}
}
