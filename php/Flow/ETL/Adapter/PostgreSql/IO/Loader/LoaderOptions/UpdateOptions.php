<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO\Loader\LoaderOptions;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** The columns that find the row to update. The frame's others are set. As in SQL, null finds none. */
final class UpdateOptions
{
    /** @param list<string> $primaryKeys */
    public function __construct(
        public readonly array $primaryKeys,
    ) {
        if ($primaryKeys === []) {
            throw new InvalidArgumentException(
                'pgsql_update_options() needs at least one column that identifies a row.',
            );
        }
    }
}
