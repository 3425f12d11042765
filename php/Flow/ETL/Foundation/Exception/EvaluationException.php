<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

use Throwable;

/** A value that a function cannot work with, found while rows flow. */
final class EvaluationException extends RuntimeException
{
    /** @param ?int $rowIndex position in the failing step's whole input, from 0; null if no single row is at fault */
    public function __construct(
        public readonly string $reason,
        public readonly ?int $rowIndex = null,
        ?Throwable $previous = null,
    ) {
        parent::__construct($rowIndex === null ? $reason : "Row {$rowIndex}: {$reason}", previous: $previous);
    }

    /** @internal */
    public function cameFrom(string $uri, ?int $line): void
    {
        $this->message =
            $this->getMessage()
            . ($line === null ? " That row is from \"{$uri}\"." : " That row is from line {$line} of \"{$uri}\".");
    }
}
