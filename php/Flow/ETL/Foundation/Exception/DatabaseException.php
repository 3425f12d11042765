<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation\Exception;

use Throwable;

/** Rows cannot be read from a database, or written to it, without harm. The driver's own errors keep their class. */
final class DatabaseException extends RuntimeException
{
    /** @internal */
    public static function rolledBack(): self
    {
        return new self('The transaction was rolled back, because one of its writes failed. No table has changed.');
    }

    /** @internal */
    public static function unreadable(string $column, int $rowIndex, Throwable $cause): self
    {
        return new self(
            sprintf(
                'Column "%s", row %d of the result: %s Convert it in the query, or declare another type with withSchema().',
                $column,
                $rowIndex,
                $cause->getMessage(),
            ),
            0,
            $cause,
        );
    }

    /** @internal */
    public static function repeatedColumn(): self
    {
        return new self('Two columns of the query have the same name. Rename one with AS.');
    }

    /** @internal */
    public static function nullKey(): self
    {
        return new self(
            'A pagination key is null in some rows, which the pages would miss. Choose keys without nulls.',
        );
    }

    /** @internal */
    public static function repeatedKey(): self
    {
        return new self(
            'Two rows have the same pagination keys, so the pages would miss one. Add a unique column as the last key.',
        );
    }

    /** @internal */
    public static function incomparableKey(): self
    {
        return new self(
            'The database does not find a row by the pagination keys that it gave for it, so the pages would miss rows. '
            . 'Choose keys that are integers or text.',
        );
    }

    /** @internal */
    public static function ambiguousTimestamp(string $column, string $text): self
    {
        return new self(
            "Column \"{$column}\" holds {$text}, which the session's time zone has twice. Run SET time_zone = '+00:00' first.",
        );
    }

    /** @internal */
    public static function notCommitted(): self
    {
        return new self('The database did not confirm the commit, so the rows may be missing. Check the connection.');
    }

    /** @internal */
    public static function unquotableName(string $name, string $what): self
    {
        return new self(sprintf('The name "%s" holds %s. Rename it.', addcslashes($name, "\0"), $what));
    }

    /**
     * @internal
     *
     * @param string $why and the way out
     */
    public static function unwritable(string $column, string $value, string $why): self
    {
        return new self(sprintf('Column "%s" holds "%s", %s', $column, mb_strimwidth($value, 0, 60, '…'), $why));
    }

    /** @internal */
    public static function rowTooLarge(string $table, int $bytes, int $limit): self
    {
        return new self(
            "A row for {$table} takes {$bytes} bytes, and the server accepts {$limit}. Raise its max_allowed_packet.",
        );
    }

    /** @internal */
    public static function zeroByte(string $column): self
    {
        return new self(sprintf(
            'Column "%s" holds a zero byte, which PostgreSQL text cannot. Remove it, or write the column as binary.',
            $column,
        ));
    }
}
