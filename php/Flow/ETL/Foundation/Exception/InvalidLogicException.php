<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** An object was used in a way that its state does not allow. */
class InvalidLogicException extends Exception {}
