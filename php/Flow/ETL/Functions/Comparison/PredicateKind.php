<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Comparison;

/** @internal */
enum PredicateKind: string
{
    case isNull = 'IS NULL';
    case isNotNull = 'IS NOT NULL';
    case isTrue = 'IS TRUE';
    case isFalse = 'IS FALSE';
}
