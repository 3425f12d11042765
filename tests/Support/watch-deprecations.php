<?php

// For auto_prepend_file, and so without the autoloader, which the script must require itself.

declare(strict_types=1);

use Flow\Tests\Support\Deprecations;

require_once __DIR__ . '/Deprecations.php';

Deprecations::watch();
