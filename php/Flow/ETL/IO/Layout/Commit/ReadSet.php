<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Flow\ETL\IO\Layout\Listing\Listing;
use Flow\Filesystem\Store\Store;

/**
 * What the sources of one run have listed.
 *
 * @internal
 */
final class ReadSet
{
    /** @var array<string, int> the earliest version of each table that they have read as its latest */
    public array $tables = [];

    /** @var array<int, Listing> */
    private array $listings = [];

    /** @var list<array{Store, string}> */
    private array $replacedRoots = [];

    public function add(Listing $listing): void
    {
        $this->listings[spl_object_id($listing)] = $listing;

        foreach ($this->replacedRoots as [$store, $root]) {
            (new ConflictChecker([$listing], $store, $root))->coverAll();
        }
    }

    public function against(Store $store, string $root): ConflictChecker
    {
        return new ConflictChecker($this->listings, $store, $root);
    }

    /** replace() removes the partitions that a filter prunes too, so it must know what they held when the run began. */
    public function expectReplace(Store $store, string $root): void
    {
        $this->replacedRoots[] = [$store, $root];
        $this->against($store, $root)->coverAll();
    }
}
