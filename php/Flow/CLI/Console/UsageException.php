<?php

declare(strict_types=1);

namespace Flow\CLI\Console;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** @internal The command line itself is at fault. */
final class UsageException extends InvalidArgumentException {}
