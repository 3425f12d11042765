<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Psr\Http\Client\ClientExceptionInterface;
use Psr\Http\Message\RequestInterface;
use Psr\Http\Message\ResponseInterface;
use Psr\Http\Message\UriInterface;

/** A request failed, or its answer cannot be used. The message has no query, header or body in it. */
final class HttpException extends RuntimeException implements ClientExceptionInterface
{
    /** @param ?ResponseInterface $response if there was one */
    private function __construct(
        string $message,
        public readonly ?ResponseInterface $response,
    ) {
        parent::__construct($message, $response?->getStatusCode() ?? 0);
    }

    /**
     * @internal
     *
     * @param string $what happened, and the way out
     */
    public static function of(RequestInterface $request, string $what, ?ResponseInterface $response = null): self
    {
        return new self("{$request->getMethod()} " . self::shown($request->getUri()) . " {$what}", $response);
    }

    /** @internal The client's exception is not kept, since its message has the whole address. */
    public static function failed(RequestInterface $request, string $reason): self
    {
        $uri = $request->getUri();
        $secrets = array_filter([$uri->getUserInfo(), $uri->getQuery()], static fn(string $part): bool => $part !== '');
        $reason = preg_replace(
            ['~(?<=://)[^/?#\s]*@~', '~\?[^\s"\']+~'],
            ['***@', '?***'],
            str_replace($secrets, '***', $reason),
        );

        return self::of($request, "failed: {$reason}");
    }

    /** @internal */
    public static function shown(UriInterface $uri): string
    {
        return (string) $uri->withUserInfo('')->withQuery('')->withFragment('');
    }
}
