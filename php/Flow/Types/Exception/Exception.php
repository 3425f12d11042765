<?php

declare(strict_types=1);

namespace Flow\Types\Exception;

/** The base of everything that a type throws. */
class Exception extends \Exception {}
