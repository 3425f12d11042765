<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** The data or the environment made a run fail. */
class RuntimeException extends Exception {}
