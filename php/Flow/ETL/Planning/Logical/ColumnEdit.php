<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Flow\ETL\Values\Schema;

/**
 * A node that changes one column at most. A wide frame may have thousands in a row, so planning one takes no time in
 * proportion to the width: it looks its own columns up, and leaves the others alone.
 *
 * @internal
 */
interface ColumnEdit extends Node
{
    /** The column of its output that its input lacks, if any. */
    public function adds(Schema $input): ?string;
}
