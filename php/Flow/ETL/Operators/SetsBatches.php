<?php

declare(strict_types=1);

namespace Flow\ETL\Operators;

/**
 * A step whose output batches are cut where the user wants them, so no engine may cut them again.
 *
 * @internal
 */
interface SetsBatches extends Step {}
