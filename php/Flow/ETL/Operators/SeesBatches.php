<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

/**
 * A step that shows its input batches to user code, so every engine must cut them alike.
 *
 * @internal
 */
interface SeesBatches extends Step {}
