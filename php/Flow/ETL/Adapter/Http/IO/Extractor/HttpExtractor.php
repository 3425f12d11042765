<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Extractor;

use Closure;
use Flow\ETL\Adapter\Http\IO\Message\Exchange;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Values\Schema;
use Psr\Http\Client\ClientInterface;
use Psr\Http\Message\RequestInterface;
use Psr\Http\Message\ResponseInterface;

/**
 * What all sources over a PSR-18 client share.
 *
 * @internal
 */
abstract class HttpExtractor implements Extractor
{
    protected ?Schema $declared = null;

    /** @var ?Closure(RequestInterface): mixed */
    private ?Closure $before = null;

    /** @var ?Closure(RequestInterface, ResponseInterface): mixed */
    private ?Closure $after = null;

    public function __construct(
        private readonly ClientInterface $client,
    ) {}

    public function statistics(): Statistics
    {
        return new Statistics();
    }

    /** Picks the columns and gives their types. */
    public function withSchema(Schema $schema): static
    {
        $this->declared = $schema;

        return $this;
    }

    /** @param callable(RequestInterface): mixed $preRequest is told of each request before it is sent */
    public function withPreRequest(callable $preRequest): static
    {
        $this->before = $preRequest(...);

        return $this;
    }

    /** @param callable(RequestInterface, ResponseInterface): mixed $postRequest is told of each response */
    public function withPostRequest(callable $postRequest): static
    {
        $this->after = $postRequest(...);

        return $this;
    }

    /** @internal For the functions, whose schema may be left out. */
    public function typed(?Schema $schema): static
    {
        return $schema === null ? $this : $this->withSchema($schema);
    }

    protected function send(RequestInterface $request): Exchange
    {
        if ($this->before !== null) {
            ($this->before)($request);
        }

        $exchange = Exchange::of($this->client, $request);

        if ($this->after !== null) {
            ($this->after)($request, $exchange->response);
        }

        return $exchange;
    }
}
