<?php

declare(strict_types=1);

// First, since PHP raises some deprecations while it compiles the library's functions.
require_once __DIR__ . '/Support/watch-deprecations.php';
require_once __DIR__ . '/../vendor/autoload.php';
