<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** The caller asked for something that cannot be done. */
class InvalidArgumentException extends Exception {}
