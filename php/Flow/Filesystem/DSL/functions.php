<?php

declare(strict_types=1);

namespace Flow\Filesystem\DSL;

use Flow\Filesystem\Path;

/** A local path, made absolute now, or the URL of a stream wrapper. */
function path(string $path): Path
{
    return Path::from($path);
}
