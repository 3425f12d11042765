<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use Flow\ETL\API\Config\Algorithm\ExternalSortBuilder;
use Flow\ETL\API\Config\Algorithm\HashBucketingBuilder;
use Flow\ETL\API\Config\Algorithm\HashJoinBuilder;
use Flow\ETL\API\Config\Algorithm\MemorySortBuilder;

/** The default sort. Past its memory budget it writes sorted runs to temporary files and merges them. */
function external_sort(): ExternalSortBuilder
{
    return new ExternalSortBuilder();
}

/** A sort that holds every row in memory, whatever the budget. */
function memory_sort(): MemorySortBuilder
{
    return new MemorySortBuilder();
}

/** The join algorithm, to give one `join()` or the config its own budget and spill storage. */
function hash_join(): HashJoinBuilder
{
    return new HashJoinBuilder();
}

/** The grouping algorithm, to give one `groupBy()` or the config its own budget and spill storage. */
function hash_group_by(): HashBucketingBuilder
{
    return new HashBucketingBuilder();
}

/** The algorithm of `repartition()` and of windows, to give them their own budget and spill storage in the config. */
function hash_repartition(): HashBucketingBuilder
{
    return new HashBucketingBuilder();
}
