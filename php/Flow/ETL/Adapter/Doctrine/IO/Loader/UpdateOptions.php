<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO\Loader;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\IO\Database\Write\Update;

/** Which columns find the row to update, and which are set. */
final class UpdateOptions
{
    /** @internal */
    public readonly Update $update;

    /**
     * @internal
     *
     * @param list<string> $keyColumns
     * @param list<string> $updateColumns none for all others
     */
    public function __construct(array $keyColumns, array $updateColumns)
    {
        if ($keyColumns === []) {
            throw new InvalidArgumentException(
                'An update needs the columns that identify a row. Pass postgresql_update_options(primary_key_columns: [...]), which suits every database.',
            );
        }

        $this->update = new Update($keyColumns, $updateColumns);
    }
}
