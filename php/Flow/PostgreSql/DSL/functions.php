<?php

declare(strict_types=1);

namespace Flow\PostgreSql\DSL;

use Flow\PostgreSql\Client\Client;
use SensitiveParameter;

/**
 * Connects to PostgreSQL, given a `postgresql://` URI or libpq's `key=value` pairs.
 *
 * @param string $dsn a `postgresql://` URI, or libpq's `key=value` pairs
 */
function pgsql_client(#[SensitiveParameter] string $dsn): Client
{
    return new Client($dsn);
}
