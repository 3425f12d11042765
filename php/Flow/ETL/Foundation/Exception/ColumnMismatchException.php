<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

use Throwable;

/** A column, or one value in it, does not fit its definition. */
final class ColumnMismatchException extends InvalidArgumentException
{
    /**
     * @internal
     * @param ?int $rowIndex counts from 0; null when the whole column is at fault
     */
    public function __construct(
        string $message,
        public readonly ?int $rowIndex = null,
        ?Throwable $previous = null,
    ) {
        parent::__construct($message, 0, $previous);
    }

    /** @internal */
    public static function uncastable(string $column, int $rowIndex, Throwable $cause): self
    {
        return new self(
            sprintf(
                'Column "%s", row %d: %s Correct the value or declare another type.',
                $column,
                $rowIndex,
                $cause->getMessage(),
            ),
            $rowIndex,
            $cause,
        );
    }

    /** @internal */
    public static function unexpectedNull(string $column, int $rowIndex): self
    {
        return new self(
            sprintf(
                'Column "%s", row %d: the value is null or missing. Supply one or declare the column as nullable.',
                $column,
                $rowIndex,
            ),
            $rowIndex,
        );
    }

    /**
     * The same error after a sentence of context, with its row counted in the whole input instead of in a batch.
     *
     * @internal
     */
    public function locatedAt(string $context, int $rowIndex): self
    {
        $message = str_replace("\", row {$this->rowIndex}: ", "\", row {$rowIndex}: ", $this->getMessage());

        return new self("{$context} {$message}", $this->rowIndex === null ? null : $rowIndex, $this->getPrevious());
    }

    /** @internal */
    public static function wrongType(string $column, string $expected, string $actual): self
    {
        return new self(sprintf(
            'Column "%s" holds %s, but %s is declared. Cast it first.',
            $column,
            $actual,
            $expected,
        ));
    }

    /** @internal */
    public static function wrongLength(string $column, int $expected, int $actual): self
    {
        return new self(sprintf('Column "%s" has %d values for %d rows.', $column, $actual, $expected));
    }
}
