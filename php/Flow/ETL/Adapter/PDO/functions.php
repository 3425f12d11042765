<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\PDO;

use Flow\ETL\Adapter\PDO\IO\PdoExtractor;
use Flow\ETL\Adapter\PDO\IO\PdoLoader;
use PDO;
use SensitiveParameter;

/**
 * Reads the result of a query from SQLite, MySQL or PostgreSQL.
 *
 * @param array<array-key, mixed> $parameters a list for `?`, or by name for `:name`
 */
function from_pdo(PDO $pdo, string $sql, #[SensitiveParameter] array $parameters = []): PdoExtractor
{
    return new PdoExtractor($pdo, $sql, $parameters);
}

/** Inserts rows in one transaction. `upsert()`, `skipConflicts()`, `update()`, `delete()` and `createTable()` do more. */
function to_pdo(PDO $pdo, string $table): PdoLoader
{
    return new PdoLoader($pdo, $table);
}
