<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Spark\Sql;

use Flow\ETL\Foundation\Exception\RuntimeException;

/**
 * Ends the lowering of a step that has to run locally. The message says why, for `explain()`, and holds no value.
 *
 * @internal
 */
final class Unsendable extends RuntimeException {}
