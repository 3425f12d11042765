<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

/** A cluster cannot be reached, or has failed or refused a job. */
final class ClusterException extends RuntimeException
{
    /** @param ?string $errorClass Spark's name for the error, such as `PATH_NOT_FOUND`, if it gave one */
    public function __construct(
        string $message,
        public readonly ?string $errorClass = null,
    ) {
        parent::__construct($message);
    }
}
