<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\JsonSchema;

use Flow\Filesystem\Path;

/**
 * The addresses of schema documents.
 *
 * @internal
 */
final class Uri
{
    private const PARTS = '~^([a-z][a-z0-9+.-]*:)?(//[^/?#]*)?([^?#]*)(\?[^#]*)?(#.*)?$~isD';

    public static function of(Path $path): string
    {
        return $path->isLocal() ? 'file://' . str_replace('%2F', '/', rawurlencode($path->path())) : $path->uri();
    }

    public static function path(string $uri): Path
    {
        return Path::from(self::scheme($uri) === 'file' ? rawurldecode($uri) : $uri);
    }

    public static function scheme(string $uri): string
    {
        return strtolower(rtrim(self::parts($uri)[0], ':'));
    }

    public static function isWeb(string $uri): bool
    {
        return in_array(self::scheme($uri), ['http', 'https'], true);
    }

    /** @return array{string, string} the document's address, and the decoded fragment */
    public static function split(string $uri): array
    {
        $parts = explode('#', $uri, 2);

        return [$parts[0], rawurldecode($parts[1] ?? '')];
    }

    /** What a reference means in the document at `$base`, by RFC 3986. */
    public static function resolve(string $base, string $reference): string
    {
        [$scheme, $host, $path, $query, $fragment] = self::parts($reference);
        [$baseScheme, $baseHost, $basePath, $baseQuery] = self::parts($base);

        if ($scheme !== '' || $host !== '') {
            return ($scheme === '' ? $baseScheme : '') . $reference;
        }

        if ($path === '') {
            return $baseScheme . $baseHost . $basePath . ($query === '' ? $baseQuery : $query) . $fragment;
        }

        $whole = $path[0] === '/' ? $path : (string) preg_replace('~[^/]*$~D', '', $basePath) . $path;
        /** @var list<string> $segments */
        $segments = [];

        foreach (explode('/', $whole) as $segment) {
            if ($segment === '..') {
                array_pop($segments);
            } elseif ($segment !== '.' && ($segment !== '' || $segments !== [])) {
                $segments[] = $segment;
            }
        }

        return "{$baseScheme}{$baseHost}/" . implode('/', $segments) . $query . $fragment;
    }

    /** @return array{string, string, string, string, string} scheme, host, path, query and fragment, with their marks */
    private static function parts(string $uri): array
    {
        $parts = [];
        preg_match(self::PARTS, $uri, $parts);

        return [$parts[1] ?? '', $parts[2] ?? '', $parts[3] ?? '', $parts[4] ?? '', $parts[5] ?? ''];
    }
}
