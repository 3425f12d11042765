<?php

declare(strict_types=1);

namespace Flow\Tests\JsonSchema;

/** A request factory, a client and its response in one, with the methods of PSR-17, PSR-18 and PSR-7. */
final class FakeWeb
{
    public array $requests = [];

    private ?string $body = null;

    public function __construct(
        private readonly array $pages,
    ) {}

    public function createRequest(string $method, string $uri): object
    {
        return (object) ['line' => "{$method} {$uri}", 'uri' => $uri];
    }

    public function sendRequest(object $request): self
    {
        $this->requests[] = $request->line;
        $this->body = $this->pages[$request->uri] ?? null;

        return $this;
    }

    public function getStatusCode(): int
    {
        return $this->body === null ? 404 : 200;
    }

    public function getBody(): string
    {
        return (string) $this->body;
    }
}
