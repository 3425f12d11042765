<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

/**
 * What the values of a column are bound as.
 *
 * @internal
 */
enum Binding
{
    case Text;
    case Integer;
    case Boolean;
    case Bytes;
}
