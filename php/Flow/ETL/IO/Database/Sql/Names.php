<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

use Flow\ETL\Foundation\Exception\DatabaseException;
use Flow\ETL\IO\Database\PostgresName;
use PDO;

/**
 * Quotes the names of tables and columns, which may come from a file's header. PDO scans the SQL for placeholders
 * before the server reads it, and the two must agree on where a name ends.
 *
 * @internal
 */
final class Names
{
    private readonly Engine $engine;

    public function __construct(
        private readonly Connection $connection,
    ) {
        $this->engine = $connection->engine();
    }

    public function quote(string $name): string
    {
        if (str_contains($name, "\0")) {
            throw DatabaseException::unquotableName($name, 'a zero byte');
        }

        if ($this->engine === Engine::PostgreSql) {
            return PostgresName::quote($name);
        }

        $quoted = $this->connection->quoteName($name);

        // SQLite finds its placeholders itself.
        if (
            $this->engine === Engine::Sqlite
            || preg_match('~[?:\'"\\\\]|--|/\*~', $name) !== 1
            || !$this->connection->native() instanceof PDO
        ) {
            return $quoted;
        }

        if ($this->engine !== Engine::MySql) {
            throw DatabaseException::unquotableName($name, 'one of ? : \' " \ -- /*, which PDO may take for SQL');
        }

        // Before PHP 8.4, PDO does not know backticks. It skips comments, and MySQL runs one of this form.
        return str_contains($name, '*/')
            ? throw DatabaseException::unquotableName($name, '*/, after which PDO would take the rest for SQL')
            : "/*!{$quoted}*/";
    }
}
