<?php

declare(strict_types=1);

namespace Flow\Filesystem\Exception;

use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Address;
use Throwable;

/** The name that was given to create() is taken. */
final class FileExistsException extends RuntimeException
{
    public function __construct(Path|string $path, int $code = 0, ?Throwable $previous = null)
    {
        $message = $path instanceof Path ? sprintf('"%s" already exists.', Address::shown($path->uri())) : $path;

        parent::__construct($message, $code, $previous);
    }
}
