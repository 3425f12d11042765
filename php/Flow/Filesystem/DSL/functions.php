<?php

declare(strict_types=1);

namespace Flow\Filesystem\DSL;

use Flow\Filesystem\Path;

function path(string $path): Path
{
    return Path::from($path);
}
