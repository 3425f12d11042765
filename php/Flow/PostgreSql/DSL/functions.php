<?php

declare(strict_types=1);

namespace Flow\PostgreSql\DSL;

use Flow\PostgreSql\Client\Client;
use Flow\PostgreSql\Client\ConnectionParameters;
use SensitiveParameter;

/** Connects to PostgreSQL, given a `postgresql://` URI or libpq's `key=value` pairs. */
function pgsql_client(#[SensitiveParameter] string|ConnectionParameters $dsn): Client
{
    return new Client($dsn);
}

/** Wraps such a text for `pgsql_client()`, which is how Flow scripts give it. */
function pgsql_connection_dsn(#[SensitiveParameter] string $dsn): ConnectionParameters
{
    return new ConnectionParameters($dsn);
}
