<?php

declare(strict_types=1);

namespace Flow\PostgreSql\Exception;

use RuntimeException;

/** PostgreSQL refused a connection or a statement. */
final class ClientException extends RuntimeException
{
    /** @internal */
    public static function missingExtension(): self
    {
        return new self('The PostgreSQL client needs the pgsql extension. On Debian, install php-pgsql.');
    }

    /** @internal */
    public static function noTransaction(): self
    {
        return new self('No transaction is open. Call beginTransaction() first.');
    }

    /** @internal */
    public static function failedTransaction(): self
    {
        return new self('The transaction cannot be committed, because a statement in it failed.');
    }

    /** @internal */
    public static function zeroByte(): self
    {
        return new self('A statement, a name or a parameter holds a zero byte, which PostgreSQL text cannot.');
    }

    /** @internal */
    public static function repeatedColumn(): self
    {
        return new self('Two columns of the query have the same name. Rename one with AS.');
    }

    /** @internal */
    public static function unsupportedParameter(int $position, mixed $value): self
    {
        return new self(sprintf(
            'Parameter $%d is %s. Pass a scalar, a date, an enum, a list or something Stringable.',
            $position,
            get_debug_type($value),
        ));
    }
}
