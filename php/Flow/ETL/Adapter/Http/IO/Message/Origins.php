<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Message;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Psr\Http\Message\RequestInterface;
use Psr\Http\Message\UriInterface;

/**
 * Where a response may send the reader. A client can add credentials of its own to any request, unseen from here, so
 * it goes to another origin only if the application has named that.
 *
 * @internal
 */
final class Origins
{
    /** Any other may hold a key. */
    private const HARMLESS_HEADERS = ['host', 'accept', 'accept-encoding', 'accept-language', 'user-agent'];

    /** @var list<string> */
    private readonly array $others;

    public function __construct(string ...$others)
    {
        $this->others = array_values(array_map(static fn(string $origin): string => (
            preg_match('~^https?://[^/?#@\s]+/?$~iD', $origin) === 1
                ? (string) preg_replace(
                    ['~/$~D', '~^(http:.*):80$~D', '~^(https:.*):443$~D'],
                    ['', '$1', '$1'],
                    strtolower($origin),
                )
                : throw new InvalidArgumentException(
                    'An origin is a scheme, a host and perhaps a port, as in "https://cdn.example.com".',
                )
        ), $others));
    }

    /**
     * @param RequestInterface $first the application's own
     * @param RequestInterface $next as a response has asked for it
     */
    public function admit(RequestInterface $first, RequestInterface $next, Exchange $from): RequestInterface
    {
        [$home, $uri] = [$first->getUri(), $next->getUri()];

        // A server behind a proxy often takes itself for unencrypted, and many send the unencrypted to https.
        $isUpgrade =
            $home->getHost() === $uri->getHost()
            && $home->getPort() === null
            && $uri->getPort() === null
            && $home->getScheme() !== $uri->getScheme();

        if ($isUpgrade || self::of($home) === self::of($uri)) {
            $user = explode(':', rawurldecode($home->getUserInfo()), 2);
            $uri = $uri->getUserInfo() === $home->getUserInfo() ? $uri : $uri->withUserInfo($user[0], $user[1] ?? null);
            $next = $next->withUri($isUpgrade ? $uri->withScheme('https') : $uri);

            return $first->hasHeader('Host') ? $next->withHeader('Host', $first->getHeader('Host')) : $next;
        }

        $origin = self::of($uri);

        if (!in_array($origin, $this->others, true)) {
            throw $from->failure(
                "leads to another origin, {$origin}. "
                . (
                    $home->getHost() === ''
                        ? 'If that is the same API, give the request its whole address.'
                        : "To go there without the request's credentials, add withOtherOrigins('{$origin}')."
                ),
            );
        }

        if ($next->getBody()->getSize() !== 0) {
            throw $from->failure(
                "leads to another origin, {$origin}, which is not sent the request's body. Read it with a request of its own.",
            );
        }

        foreach (array_keys($next->getHeaders()) as $name) {
            $next = in_array(strtolower((string) $name), self::HARMLESS_HEADERS, true)
                ? $next
                : $next->withoutHeader((string) $name);
        }

        return $next->withUri($uri->withUserInfo(''));
    }

    /** PSR-7 gives the scheme and the host in lower case, and no port where it is the usual one. */
    private static function of(UriInterface $uri): string
    {
        return "{$uri->getScheme()}://{$uri->getHost()}" . ($uri->getPort() === null ? '' : ":{$uri->getPort()}");
    }
}
