<?php

declare(strict_types=1);

namespace Flow\ETL\IO;

use Flow\ETL\Values\Rows;

/** Renders a batch for people to read. */
interface Formatter
{
    /** @param int|bool $truncate the most characters in a cell; false or 0 for no limit, true for 20 */
    public function format(Rows $rows, int|bool $truncate = 20): string;
}
