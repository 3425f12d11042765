#!/usr/bin/env php
<?php

// Prints the public API, which tests/Api holds the library to:
//
//     tools/public-api.php > tests/Api/public-api.txt

declare(strict_types=1);

use Flow\Tests\Api\Pin;

require __DIR__ . '/../vendor/autoload.php';

echo Pin::ofLibrary()->toString();
