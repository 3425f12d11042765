<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/** A step of your own, for `with()`. Implement Transformer\Stateful if it remembers anything between batches. */
interface Transformer
{
    /** Says which columns come out. Planning may call it several times, so it must have no side effects. */
    public function bind(Schema $input): BoundStep;

    /** The batch has at least one row. The result may have any number, and the columns that `bind()` named. */
    public function transform(Rows $rows, Backend $backend): Rows;
}
