<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Extractor;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Generator;
use Psr\Http\Client\ClientInterface;
use Psr\Http\Message\RequestInterface;

/** Sends the given requests in turn. */
final class PsrHttpClientStaticExtractor extends ResponseExtractor
{
    private bool $hasStarted = false;

    /** @param iterable<RequestInterface> $requests */
    public function __construct(
        ClientInterface $client,
        private readonly iterable $requests,
    ) {
        parent::__construct($client);
    }

    protected function exchanges(): iterable
    {
        if ($this->hasStarted && $this->requests instanceof Generator) {
            throw new InvalidLogicException(
                'The generator of requests has been read already. To repeat a run, pass an array.',
            );
        }

        $this->hasStarted = true;

        foreach ($this->requests as $request) {
            yield $this->send($request);
        }
    }
}
