<?php

declare(strict_types=1);

namespace Flow\ETL\Storage\Cache;

use Flow\ETL\Values\Rows;

/** @internal */
final class KeyValueDraft implements CacheDraft
{
    private readonly int|false $process;
    private bool $isPublished = false;

    public function __construct(
        private readonly KeyValueEntry $entry,
    ) {
        $this->process = getmypid();
    }

    public function __destruct()
    {
        try {
            // A forked child must leave its parent's draft alone.
            if (!$this->isPublished && $this->process === getmypid()) {
                $this->entry->deleteBatches();
            }
        } catch (\Exception) {
            // No head points to them, and the failure that ended the run is the one to report.
            return;
        }
    }

    public function add(Rows $rows): void
    {
        $this->entry->add($rows);
    }

    public function publish(): void
    {
        $earlier = $this->entry->storeHead();
        $this->isPublished = true;
        $earlier?->deleteBatches();
    }
}
