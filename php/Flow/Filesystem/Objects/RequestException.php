<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

use Flow\Filesystem\Exception\RuntimeException;

/** @internal */
final class RequestException extends RuntimeException
{
    /** @param string $kind such as `missing` or `denied` */
    public function __construct(
        public readonly string $kind,
        string $message,
    ) {
        parent::__construct($message);
    }
}
