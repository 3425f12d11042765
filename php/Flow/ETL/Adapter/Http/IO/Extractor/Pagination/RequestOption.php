<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Extractor\Pagination;

use Closure;
use Flow\ETL\Adapter\Http\IO\HttpException;
use Flow\ETL\Adapter\Http\IO\Message\DottedPath;
use Flow\ETL\Adapter\Http\IO\Message\Exchange;
use Flow\ETL\Adapter\Http\IO\Message\JsonBody;
use Flow\ETL\Adapter\Http\IO\Message\Links;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Psr\Http\Message\RequestInterface;
use Psr\Http\Message\StreamFactoryInterface;
use SensitiveParameter;

/** Where a request carries its page, offset or cursor. The `http_request_option_` functions make these. */
final class RequestOption
{
    /** @param ?Closure(RequestInterface, int|string): RequestInterface $set null if the value is the address */
    private function __construct(
        private readonly ?Closure $set,
    ) {}

    /** @internal The other parameters stay as they are spelled, since a signature may cover them. */
    public static function query(string $name): self
    {
        return new self(static function (RequestInterface $request, int|string $value) use ($name): RequestInterface {
            $others = array_filter(
                explode('&', $request->getUri()->getQuery()),
                static fn(string $pair): bool => $pair !== '' && urldecode(explode('=', $pair)[0]) !== $name,
            );
            $query = implode('&', [...$others, rawurlencode($name) . '=' . rawurlencode((string) $value)]);

            return $request->withUri($request->getUri()->withQuery($query), true);
        });
    }

    /** @internal */
    public static function header(string $name): self
    {
        return new self(static fn(RequestInterface $request, int|string $value): RequestInterface => strpbrk(
            (string) $value,
            "\r\n\0",
        ) === false
                ? $request->withHeader($name, (string) $value)
                : throw HttpException::of(
                    $request,
                    "gave a cursor with a line break, which the header {$name} cannot hold. Check its path.",
                ));
    }

    /** @internal */
    public static function body(string $path, StreamFactoryInterface $streams): self
    {
        return new self(static function (RequestInterface $request, int|string $value) use (
            $path,
            $streams,
        ): RequestInterface {
            $body = $request->getBody()->isSeekable() ? JsonBody::of(Exchange::sent($request)) : null;
            $text = $body?->with(new DottedPath($path), $value) ?? throw HttpException::of(
                $request,
                "needs a body of JSON that can be read again, to set \"{$path}\" in it.",
            );
            $request = $request->withBody($streams->createStream($text))->withHeader(
                'Content-Length',
                (string) strlen($text),
            );

            return $request->hasHeader('Content-Type')
                ? $request
                : $request->withHeader('Content-Type', 'application/json');
        });
    }

    /** @internal */
    public static function uri(): self
    {
        return new self(null);
    }

    /**
     * @internal
     *
     * @param ?Exchange $from that gave the value
     */
    public function apply(
        RequestInterface $request,
        #[SensitiveParameter]
        int|string $value,
        ?Exchange $from = null,
    ): RequestInterface {
        return match (true) {
            $this->set !== null => ($this->set)($request, $value),
            $from !== null => $request->withUri(Links::resolve($from, (string) $value)),
            default => throw new InvalidArgumentException(
                'http_request_option_uri() takes a cursor. Send a number in the query, a header or the body.',
            ),
        };
    }
}
