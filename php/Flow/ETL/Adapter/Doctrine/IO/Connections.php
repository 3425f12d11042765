<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Doctrine\IO;

use Doctrine\DBAL\Connection;
use Doctrine\DBAL\DriverManager;
use Flow\ETL\Foundation\Exception\RuntimeException;
use SensitiveParameter;
use WeakMap;

/**
 * @internal
 *
 * @psalm-import-type Params from DriverManager
 */
final class Connections
{
    /** @var ?WeakMap<Connection, array<string, mixed>> */
    private static ?WeakMap $made = null;

    /**
     * Equal parameters give the same connection while it is in use, so a transaction and its writes meet on one.
     *
     * @param Connection|array<string, mixed> $connection
     */
    public static function of(#[SensitiveParameter] Connection|array $connection): Connection
    {
        if ($connection instanceof Connection) {
            return $connection;
        }

        if (!class_exists(DriverManager::class)) {
            throw new RuntimeException('Connection parameters need Doctrine DBAL. Run: composer require doctrine/dbal');
        }

        /** @var WeakMap<Connection, array<string, mixed>> $made */
        $made = self::$made ?? new WeakMap();
        self::$made = $made;

        foreach ($made as $known => $parameters) {
            if ($parameters === $connection) {
                return $known;
            }
        }

        /** @var Params $checkedByDbal */
        $checkedByDbal = $connection;
        $new = DriverManager::getConnection($checkedByDbal);
        $made[$new] = $connection;

        return $new;
    }
}
