<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** The base of everything that a data frame throws. */
class Exception extends \Exception {}
