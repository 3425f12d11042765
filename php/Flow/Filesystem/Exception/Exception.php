<?php

declare(strict_types=1);

namespace Flow\Filesystem\Exception;

class Exception extends \Exception {}
