<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Extractor;

use Flow\ETL\Adapter\Http\IO\Extractor\Pagination\Paginator;
use Flow\ETL\Adapter\Http\IO\Message\Origins;
use Psr\Http\Client\ClientInterface;
use Psr\Http\Message\RequestInterface;

/** Sends a request for each page. */
final class PsrHttpClientPaginatedExtractor extends ResponseExtractor
{
    private Origins $origins;

    public function __construct(
        ClientInterface $client,
        private readonly RequestInterface $request,
        private readonly Paginator $paginator,
    ) {
        parent::__construct($client);
        $this->origins = new Origins();
    }

    /** Lets a response lead to these origins, as in "https://cdn.example.com". They get none of the request's credentials. */
    public function withOtherOrigins(string ...$origins): self
    {
        $this->origins = new Origins(...$origins);

        return $this;
    }

    protected function exchanges(): iterable
    {
        return $this->paginator->pages($this->request, $this->send(...), $this->origins);
    }
}
