<?php

declare(strict_types=1);

// First, since PHP raises some deprecations while it compiles the library's functions.
require_once __DIR__ . '/Support/watch-deprecations.php';
require_once __DIR__ . '/../vendor/autoload.php';

// The public test files, where a folder beside the clone has them.
if (getenv('FLOW_CORPUS') === false) {
    putenv('FLOW_CORPUS=' . dirname(__DIR__, 2) . '/shared/corpus');
}

// No test may reach a real object store with the credentials of whoever runs it.
foreach (preg_grep('~^(?:AWS|AZURE|GOOGLE)_~i', array_keys(getenv())) as $name) {
    putenv($name);
    unset($_ENV[$name]);
}
