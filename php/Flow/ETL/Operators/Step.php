<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * One operator of a physical plan, bound to its input's schema. It keeps no state between runs.
 *
 * @internal
 */
interface Step
{
    public function input(): Schema;

    public function output(): Schema;

    /**
     * Never yields an empty batch. At a bad row it yields the rows before it and throws when asked for more.
     *
     * @param iterable<Rows> $batches
     * @return Generator<int, Rows>
     */
    public function run(iterable $batches, Backend $backend): Generator;

    /** How `explain()` names it, such as "Transformer: LimitTransformer". */
    public function label(): string;
}
