<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Extractor;

use Psr\Http\Client\ClientInterface;

/** Sends the requests that a factory makes, each from the response before it. */
final class PsrHttpClientDynamicExtractor extends ResponseExtractor
{
    public function __construct(
        ClientInterface $client,
        private readonly NextRequestFactory $requestFactory,
    ) {
        parent::__construct($client);
    }

    protected function exchanges(): iterable
    {
        $response = null;

        while (($request = $this->requestFactory->create($response)) !== null) {
            $exchange = $this->send($request);
            $response = $exchange->response;

            yield $exchange;
        }
    }
}
