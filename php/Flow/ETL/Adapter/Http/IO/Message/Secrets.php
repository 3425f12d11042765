<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Message;

use Psr\Http\Message\RequestInterface;
use Psr\Http\Message\ResponseInterface;

/**
 * The parts of a message with their credentials masked, since rows get stored. A credential is known by its name.
 *
 * @internal
 */
final class Secrets
{
    private const MASK = '***';

    /** The ends of words, as in `apikey`, and then whole words, since `author` and `bypass` are harmless. */
    private const NAMES =
        '/(?:key|token|secret|password|passwd|passphrase|signature|credentials?|cookie|authorization|authentication|session|sess(?:ion)?id|assertion)(?![a-z])'
            . '|(?<![a-z])(?:auth|pass|pwd|sig|jwt|hmac|appid)(?![a-z])/';

    /** A place in a list, as in `pageToken`, which a later run may want to go on from. */
    private const POSITIONS = '/^(?:x[-_])?(?:page|next|continuation|sort)[-_]?(?:page[-_]?)?(?:token|key)$/D';

    /** Each has what leads up to a value, and in that its name. */
    private const PARAMETER = '/((?:^|[?&#])([\w.%\[\]-]++)=)[^&#>\s]++/';

    private const MEMBER = '/("((?:[^"\\\\]++|\\\\.)*+)"(?:\s*+:\s*+"|(*SKIP)(*FAIL)))(?:[^"\\\\]++|\\\\.)*+(")/';

    private const ELEMENT = '/(<([\w:.-]++)[^<>]*+(?<!\/)>)(?:<!\[CDATA\[.*?]]>|[^<]++)++(?=<\/)/s';

    private const PART = '/(; name="([^"]*+)"\r\n(?:[^\r]++\r\n)*+\r\n)[^\r]++/';

    /** @return array<array-key, list<string>> */
    public static function requestHeaders(RequestInterface $request): array
    {
        return self::headers($request->getHeaders(), self::isSecret(...));
    }

    /**
     * A token that the server hands out is what was asked for, as its body is. Links may repeat the request's query.
     *
     * @return array<array-key, list<string>>
     */
    public static function responseHeaders(ResponseInterface $response): array
    {
        return self::headers(
            $response->getHeaders(),
            static fn(string $name): bool => strtolower($name) === 'set-cookie',
        );
    }

    /** The user goes too, since many APIs take their key for it. */
    public static function address(string $text): string
    {
        return self::masked(
            self::PARAMETER,
            preg_replace('~(?<=//)[^/?#\s]*@~', self::MASK . '@', $text) ?? self::MASK,
        );
    }

    /** JSON, XML or a form, whatever its header says. */
    public static function body(string $text): string
    {
        return self::masked(match (substr(ltrim($text), 0, 1)) {
            '{', '[' => self::MEMBER,
            '<' => self::ELEMENT,
            '-' => self::PART,
            default => self::PARAMETER,
        }, $text);
    }

    /**
     * @param array<array-key, array<string>> $headers
     * @param callable(string): bool $isMasked
     *
     * @return array<array-key, list<string>>
     */
    private static function headers(array $headers, callable $isMasked): array
    {
        $shown = [];

        foreach ($headers as $name => $values) {
            $shown[$name] = array_map(
                $isMasked((string) $name) ? static fn(string $_): string => self::MASK : self::address(...),
                array_values($values),
            );
        }

        return $shown;
    }

    private static function masked(string $pattern, string $text): string
    {
        return (
            preg_replace_callback(
                $pattern,
                /** @param array<array-key, string> $found */
                static fn(array $found): string => self::isSecret(urldecode($found[2]))
                    ? $found[1] . self::MASK . ($found[3] ?? '')
                    : $found[0],
                $text,
            ) ?? self::MASK
        );
    }

    private static function isSecret(string $name): bool
    {
        $words = strtolower((string) preg_replace('/(?<=[a-z])(?=[A-Z])/', '_', $name));

        return preg_match(self::NAMES, $words) === 1 && preg_match(self::POSITIONS, $words) !== 1;
    }
}
