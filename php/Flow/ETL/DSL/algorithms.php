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

function hash_join(): HashJoinBuilder
{
    return new HashJoinBuilder();
}

function hash_group_by(): HashBucketingBuilder
{
    return new HashBucketingBuilder();
}

function hash_repartition(): HashBucketingBuilder
{
    return new HashBucketingBuilder();
}
