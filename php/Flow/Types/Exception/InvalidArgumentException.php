<?php

declare(strict_types=1);

namespace Flow\Types\Exception;

class InvalidArgumentException extends Exception {}
