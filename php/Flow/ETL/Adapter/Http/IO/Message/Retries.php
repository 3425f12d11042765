<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Message;

use Closure;
use DateTimeImmutable;
use DateTimeZone;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Psr\Http\Message\RequestInterface;

/**
 * Gets a successful answer to a request, or throws: follows redirects, and waits where the server is busy.
 *
 * @internal
 */
final class Retries
{
    private const MOST_REDIRECTS = 10;

    /** Too many requests, or a gateway that has no server for the moment. */
    private const PASSING = [429, 502, 503, 504];

    public function __construct(
        private readonly int $times = 5,
        private readonly int $maxWaitSeconds = 300,
    ) {
        if ($times < 0 || $maxWaitSeconds < 0) {
            throw new InvalidArgumentException(
                "Neither the retries nor the wait can be negative, but they are {$times} and {$maxWaitSeconds}.",
            );
        }
    }

    /**
     * @param Closure(RequestInterface): Exchange $send
     * @param Closure(RequestInterface, Exchange): RequestInterface $admit a redirected request
     */
    public function succeed(RequestInterface $request, Closure $send, Closure $admit): Exchange
    {
        [$retries, $redirects] = [0, 0];

        while (true) {
            $exchange = $send($request);
            $status = $exchange->response->getStatusCode();

            if ($exchange->isSuccess()) {
                return $exchange;
            }

            if (in_array($status, [301, 302, 303, 307, 308], true) && $exchange->response->hasHeader('Location')) {
                $request = ++$redirects > self::MOST_REDIRECTS
                    ? throw $exchange->failure(
                        'was redirected more than ' . self::MOST_REDIRECTS . ' times. Check the address.',
                    )
                    : $admit(self::redirected($exchange), $exchange);
            } else {
                self::sleep($this->wait($exchange, $retries++));
            }
        }
    }

    /** A POST that became a GET would lose its filter and its page, and give other rows. */
    private static function redirected(Exchange $exchange): RequestInterface
    {
        [$request, $status] = [$exchange->request, $exchange->response->getStatusCode()];

        return $status < 307 && $request->getMethod() !== 'GET'
            ? throw $exchange->failure(
                "was redirected with status {$status}, which does not keep its method. Give the request its final address.",
            )
            : $request->withUri(Links::resolve($exchange, $exchange->response->getHeaderLine('Location')));
    }

    private function wait(Exchange $exchange, int $retries): int
    {
        $status = $exchange->response->getStatusCode();
        $asked = $status >= 400 ? self::asked($exchange) : null;

        // Some APIs tell of their rate limit with a 403.
        if (!in_array($status, self::PASSING, true) && ($asked === null || $status !== 403 && $status < 500)) {
            throw $exchange->failure("was answered with status {$status}. The exception's \$response has the body.");
        }

        if ($retries >= $this->times) {
            throw $exchange->failure(
                "was answered with status {$status}, after {$retries} retries. Run again later, or raise withRetries().",
            );
        }

        return $asked !== null && $asked > $this->maxWaitSeconds
            ? throw $exchange->failure(
                "was answered with status {$status} and a wait of {$asked} seconds. Run again then, or raise withRetries(maxWaitSeconds: {$this->maxWaitSeconds}).",
            )
            : $asked ?? min(1 << min($retries, 6), $this->maxWaitSeconds);
    }

    /** The seconds of `Retry-After`. A date is by the server's clock. */
    private static function asked(Exchange $exchange): ?int
    {
        $value = trim($exchange->response->getHeaderLine('Retry-After'));

        if (is_numeric($value)) {
            return (int) ceil(min(max((float) $value, 0), 1e15));
        }

        $then = self::moment($value);

        return $then === null
            ? null
            : max(0, $then - (self::moment($exchange->response->getHeaderLine('Date')) ?? time()));
    }

    private static function moment(string $text): ?int
    {
        $date = str_contains($text, "\0")
            ? false
            : DateTimeImmutable::createFromFormat('!???, d M Y H:i:s \G\M\T', $text, new DateTimeZone('UTC'));

        return $date === false ? null : $date->getTimestamp();
    }

    /** A signal ends a sleep early. */
    private static function sleep(int $seconds): void
    {
        for ($end = (hrtime(true) / 1e9) + $seconds; (hrtime(true) / 1e9) < $end;) {
            usleep(50_000);
        }
    }
}
