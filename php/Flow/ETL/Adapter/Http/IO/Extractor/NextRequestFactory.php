<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Extractor;

use Psr\Http\Message\RequestInterface;
use Psr\Http\Message\ResponseInterface;

/** Gives `from_dynamic_http_requests()` one request after the other. */
interface NextRequestFactory
{
    /** Null ends the reading. */
    public function create(?ResponseInterface $previousResponse = null): ?RequestInterface;
}
