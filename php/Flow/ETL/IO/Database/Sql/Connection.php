<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Database\Sql;

use Closure;

/**
 * The application's connection, through DBAL, PDO or our client: just what differs between them. Statements run under
 * the session's settings as they are, and one that fails throws the library's own exception.
 *
 * @internal
 */
abstract class Connection
{
    abstract public function engine(): Engine;

    /** The driver's own object. */
    abstract public function native(): mixed;

    abstract public function isInTransaction(): bool;

    /** @param list<string> $parameters */
    abstract public function execute(string $sql, array $parameters = []): void;

    /**
     * @param list<string> $parameters
     *
     * @return list<array<array-key, mixed>>
     */
    abstract public function fetchAll(string $sql, array $parameters = [], bool $byName = true): array;

    /**
     * @param non-empty-list<Binding> $bindings of the columns
     *
     * @return Closure(list<list<mixed>>, int): void runs the statement on so many rows of some columns, from a start
     */
    abstract public function prepare(string $sql, array $bindings, int $rows): Closure;

    abstract public function quoteName(string $name): string;

    abstract public function quoteText(string $text): string;

    public function value(string $sql): mixed
    {
        return $this->fetchAll($sql, byName: false)[0][0];
    }

    /** How many parameters one statement may have. */
    public function parameterLimit(): int
    {
        return match ($this->engine()) {
            Engine::PostgreSql, Engine::MySql => 65_535,
            Engine::Sqlite => $this->isSqliteAtLeast('3.32') ? 32_766 : 999,
            Engine::Other => 999,
        };
    }

    /** How many bytes one statement may have. */
    public function byteLimit(): int
    {
        return $this->engine() === Engine::MySql ? (int) $this->value('SELECT @@max_allowed_packet') : PHP_INT_MAX;
    }

    /** Whether it has `UPDATE … FROM (VALUES …)`, with columns named `column1`, `column2` and so on. */
    public function joinsValues(): bool
    {
        return $this->engine() === Engine::PostgreSql || $this->isSqliteAtLeast('3.33');
    }

    private function isSqliteAtLeast(string $version): bool
    {
        return (
            $this->engine() === Engine::Sqlite
            && version_compare((string) $this->value('SELECT sqlite_version()'), $version) >= 0
        );
    }
}
