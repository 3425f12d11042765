<?php

declare(strict_types=1);

namespace Flow\PostgreSql\Client;

use SensitiveParameter;
use SensitiveParameterValue;

/** Where and as whom to connect. No dump shows it, since it may hold a password. */
final class ConnectionParameters
{
    private readonly SensitiveParameterValue $dsn;

    /** @internal */
    public function __construct(#[SensitiveParameter] string $dsn)
    {
        $this->dsn = new SensitiveParameterValue($dsn);
    }

    public function toString(): string
    {
        return (string) $this->dsn->getValue();
    }
}
