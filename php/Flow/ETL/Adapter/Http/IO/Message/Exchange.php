<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Message;

use Flow\ETL\Adapter\Http\IO\HttpException;
use Psr\Http\Client\ClientExceptionInterface;
use Psr\Http\Client\ClientInterface;
use Psr\Http\Message\RequestInterface;
use Psr\Http\Message\ResponseInterface;
use Psr\Http\Message\StreamInterface;
use RuntimeException;

/**
 * A request and its response, whose body has been read.
 *
 * @internal
 */
final class Exchange
{
    private ?Body $body = null;

    private function __construct(
        public readonly RequestInterface $request,
        public readonly ResponseInterface $response,
        public readonly string $text,
    ) {}

    public static function of(ClientInterface $client, RequestInterface $request): self
    {
        // An earlier page may have left the stream at its end.
        self::rewind($request->getBody());

        try {
            $response = $client->sendRequest($request);
            $text = self::contents($response->getBody());
        } catch (ClientExceptionInterface|RuntimeException $failure) {
            throw HttpException::failed($request, $failure->getMessage());
        }

        $length = (int) $response->getHeaderLine('Content-Length');
        $isPlain =
            $request->getMethod() !== 'HEAD'
            && $response->getStatusCode() === 200
            && !$response->hasHeader('Content-Encoding');

        return $isPlain && strlen($text) < $length
            ? throw HttpException::of(
                $request,
                'gave ' . strlen($text) . " of {$length} bytes. The transfer was cut off; run again.",
                $response,
            )
            : new self($request, $response, $text);
    }

    /** What the request sends, unless reading it would use it up. */
    public static function sent(RequestInterface $request): string
    {
        return $request->getBody()->isSeekable() ? self::contents($request->getBody()) : '';
    }

    public function isSuccess(): bool
    {
        return intdiv($this->response->getStatusCode(), 100) === 2;
    }

    /** An error's page is seldom what the API gives otherwise, so there a body that cannot be decoded counts as none. */
    public function body(): Body
    {
        return $this->body ??=
            $this->decoded()
            ?? (
                $this->isSuccess()
                    ? throw $this->failure(
                        'gave a body that is neither JSON nor XML without a DTD. Check the address, the credentials and the Accept header.',
                    )
                    : JsonBody::nothing()
            );
    }

    /** Text in another format, such as CSV, is empty only if there is none. */
    public function isEmpty(): bool
    {
        $this->body ??= $this->decoded();

        return $this->body?->isEmpty(new DottedPath('')) ?? trim($this->text) === '';
    }

    /** @return ?int the items of a body that is a list */
    public function items(): ?int
    {
        $this->body ??= $this->decoded();

        return $this->body instanceof JsonBody ? $this->body->count(new DottedPath('')) : null;
    }

    /** @param string $what happened, and the way out */
    public function failure(string $what): HttpException
    {
        return HttpException::of($this->request, $what, $this->response);
    }

    private function decoded(): ?Body
    {
        return trim($this->text) !== ''
        && preg_match('~^[^;]*[/+]xml\b~i', $this->response->getHeaderLine('Content-Type')) === 1
            ? XmlBody::of($this->text)
            : JsonBody::of($this->text);
    }

    /** It is left at its start, for the application's code. */
    private static function contents(StreamInterface $stream): string
    {
        self::rewind($stream);
        $contents = $stream->getContents();
        self::rewind($stream);

        return $contents;
    }

    private static function rewind(StreamInterface $stream): void
    {
        if ($stream->isSeekable()) {
            $stream->rewind();
        }
    }
}
