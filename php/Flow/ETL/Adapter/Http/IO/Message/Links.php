<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Message;

use Psr\Http\Message\ResponseInterface;
use Psr\Http\Message\UriInterface;
use SensitiveParameter;

/** @internal */
final class Links
{
    private const PARAMETER = '\s*;\s*([^\s=;,]+)\s*(?:=\s*("(?:[^"\\\\]|\\\\.)*+"|[^;,]*))?';

    /** The target of the first link with that relation, by RFC 8288. */
    public static function inHeader(ResponseInterface $response, string $relation): ?string
    {
        [$links, $parameters] = [[], []];
        preg_match_all('/<([^>]*)>((?:' . self::PARAMETER . ')*+)/', $response->getHeaderLine('Link'), $links);

        foreach ($links[2] as $index => $text) {
            preg_match_all('/' . self::PARAMETER . '/', strtolower($text), $parameters);
            $position = array_search('rel', $parameters[1], true);

            if (
                $position !== false
                && in_array(strtolower($relation), explode(' ', trim($parameters[2][$position], " \t\"")), true)
            ) {
                return $links[1][$index];
            }
        }

        return null;
    }

    /** Resolves a link against the address that gave it, by RFC 3986. PSR-7 has no way to do that. */
    public static function resolve(Exchange $from, #[SensitiveParameter] string $link): UriInterface
    {
        $base = $from->request->getUri();
        $parts = [];
        $isValid =
            preg_match(
                '~^(?:(?<scheme>https?):(?=//)|(?![a-z][a-z\d+.-]*:))(?://(?:[^/?#]*@)?(?<host>\[[\da-f:.]+]|[\w.-]+)(?::(?<port>\d{1,5})?)?(?=[/?#]|$)|(?!//))'
                . '(?<path>[^?#]*)(?:\?(?<query>[^#]*))?~iD',
                trim($link),
                $parts,
                PREG_UNMATCHED_AS_NULL,
            ) === 1;
        /** @var array{scheme: ?string, host: ?string, port: ?string, path: string, query: ?string} $parts */
        if (!$isValid || (int) $parts['port'] > 65_535) {
            throw $from->failure('gave a link that is no web address. Check where the paginator looks for it.');
        }

        $uri = $base->withFragment('')->withQuery($parts['query'] ?? '');

        if ($parts['host'] !== null) {
            return $uri
                ->withScheme($parts['scheme'] ?? $base->getScheme())
                ->withHost($parts['host'])
                ->withPort($parts['port'] === null ? null : (int) $parts['port'])
                ->withPath(self::withoutDots($parts['path']));
        }

        if ($parts['path'] === '') {
            return $uri->withQuery($parts['query'] ?? $base->getQuery());
        }

        $folder = (string) preg_replace('~[^/]*$~D', '', $base->getPath() === '' ? '/' : $base->getPath());

        return $uri->withPath(self::withoutDots(($parts['path'][0] === '/' ? '' : $folder) . $parts['path']));
    }

    private static function withoutDots(string $path): string
    {
        $kept = [];

        foreach (explode('/', (string) preg_replace('~(?<=/\.|/\.\.)$~D', '/', $path)) as $segment) {
            if ($segment === '..' && count($kept) > 1) {
                array_pop($kept);
            } elseif ($segment !== '.' && $segment !== '..') {
                $kept[] = $segment;
            }
        }

        /** @var list<string> $kept */
        return implode('/', $kept);
    }
}
