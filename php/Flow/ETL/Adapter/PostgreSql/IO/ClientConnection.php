<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PostgreSql\IO;

use Closure;
use Flow\ETL\IO\Database\Sql\Binding;
use Flow\ETL\IO\Database\Sql\Connection;
use Flow\ETL\IO\Database\Sql\Engine;
use Flow\PostgreSql\Client\Client;

/**
 * The client, for the statements that all adapters write with.
 *
 * @internal
 */
final class ClientConnection extends Connection
{
    public function __construct(
        private readonly Client $client,
    ) {}

    public function engine(): Engine
    {
        return Engine::PostgreSql;
    }

    public function native(): Client
    {
        return $this->client;
    }

    public function isInTransaction(): bool
    {
        return $this->client->isInTransaction();
    }

    public function execute(string $sql, array $parameters = []): void
    {
        $this->client->execute(self::numbered($sql), $parameters);
    }

    public function fetchAll(string $sql, array $parameters = [], bool $byName = true): array
    {
        $records = $this->client->fetchAll(self::numbered($sql), $parameters);

        return $byName ? $records : array_map(array_values(...), $records);
    }

    public function prepare(string $sql, array $bindings, int $rows): Closure
    {
        $sql = self::numbered($sql);

        return /** @param list<list<mixed>> $columns */ function (array $columns, int $start) use (
            $sql,
            $bindings,
            $rows,
        ): void {
            $values = [];

            for ($row = $start; $row < ($start + $rows); $row++) {
                foreach ($columns as $index => $cells) {
                    $values[] =
                        $bindings[$index] === Binding::Bytes && $cells[$row] !== null
                            ? '\x' . bin2hex((string) $cells[$row])
                            : $cells[$row];
                }
            }

            $this->client->execute($sql, $values);
        };
    }

    public function quoteName(string $name): string
    {
        return Client::quoteIdentifier($name);
    }

    public function quoteText(string $text): string
    {
        return "E'" . strtr($text, ["'" => "''", '\\' => '\\\\']) . "'";
    }

    /** The SQL is ours, so only a quoted name holds a `?` that is no placeholder. */
    private static function numbered(string $sql): string
    {
        $count = 0;

        return (string) preg_replace_callback(
            '/"[^"]*+"(*SKIP)(*FAIL)|\?/',
            static function () use (&$count): string {
                return '$' . ++$count;
            },
            $sql,
        );
    }
}
