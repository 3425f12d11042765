<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Foundation\Exception\RuntimeException;

/**
 * Ends the translation of a step that has to run in PHP. The message says why, for `explain()`.
 *
 * @internal
 */
final class NoKernel extends RuntimeException {}
