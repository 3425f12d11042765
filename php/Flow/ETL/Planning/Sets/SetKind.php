<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Sets;

/**
 * By the names of their verbs.
 *
 * @internal
 */
enum SetKind
{
    case union;
    case unionByName;
    case except;
    case intersect;
}
