<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Extractor\Pagination;

use Closure;
use Flow\ETL\Adapter\Http\IO\Message\DottedPath;
use Flow\ETL\Adapter\Http\IO\Message\Exchange;
use Flow\ETL\Adapter\Http\IO\Message\Links;
use Flow\ETL\Adapter\Http\IO\Message\Origins;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Generator;
use Psr\Http\Message\RequestInterface;

/** How to get from one page to the next. The `http_pagination_` functions make these. It keeps no state of a run. */
final class Paginator
{
    /**
     * @param Closure(RequestInterface, Page): ?RequestInterface $next from the first request; null after the last page
     * @param ?Closure(RequestInterface): RequestInterface $first
     * @param ?DottedPath $records where they are, if the paginator knows
     * @param ?int $size of a page, as it is asked for
     */
    private function __construct(
        private readonly Closure $next,
        private readonly bool $stopsOnError,
        private readonly ?StopWhen $stop,
        private readonly ?Closure $first = null,
        private readonly ?DottedPath $records = null,
        private readonly ?int $size = null,
    ) {
        if ($size !== null && $size < 1) {
            throw new InvalidArgumentException("A page must hold at least 1 record, but its size is {$size}.");
        }
    }

    /** @internal */
    public static function none(): self
    {
        return new self(static fn(): null => null, true, null);
    }

    /** @internal */
    public static function pageNumber(
        RequestOption $inject,
        int $start,
        ?int $size,
        ?RequestOption $sizeOption,
        bool $injectsFirst,
        ?string $records,
        bool $stopsOnError,
        ?StopWhen $stop,
    ): self {
        $path = $records === null ? null : new DottedPath($records);

        return new self(
            static fn(RequestInterface $first, Page $page): ?RequestInterface => self::isPastTheEnd($page, $path)
                ? null
                : $inject->apply($first, $start + $page->number),
            $stopsOnError,
            $stop,
            static function (RequestInterface $request) use (
                $inject,
                $start,
                $size,
                $sizeOption,
                $injectsFirst,
            ): RequestInterface {
                $request = $size === null || $sizeOption === null ? $request : $sizeOption->apply($request, $size);

                return $injectsFirst ? $inject->apply($request, $start) : $request;
            },
            $path,
            $size,
        );
    }

    /** @internal */
    public static function offset(
        RequestOption $offset,
        RequestOption $limitOption,
        int $limit,
        int $start,
        ?string $total,
        bool $injectsFirst,
        bool $stopsOnError,
        ?StopWhen $stop,
    ): self {
        return new self(
            static function (RequestInterface $first, Page $page) use ($offset, $start, $total): ?RequestInterface {
                // By the records that came, where they can be counted, since a server may give fewer than were asked for.
                $next = $start + $page->results();

                return self::isPastTheEnd($page, null)
                || $total !== null && $next >= $page->total(new DottedPath($total))
                    ? null
                    : $offset->apply($first, $next);
            },
            $stopsOnError,
            $stop,
            static fn(RequestInterface $request): RequestInterface => $limitOption->apply(
                $injectsFirst ? $offset->apply($request, $start) : $request,
                $limit,
            ),
            size: $limit,
        );
    }

    /** @internal A path with a star gives the value of the last record. */
    public static function cursor(string $cursor, RequestOption $inject, bool $stopsOnError, ?StopWhen $stop): self
    {
        $path = new DottedPath($cursor);

        return new self(
            static function (RequestInterface $first, Page $page) use ($path, $inject): ?RequestInterface {
                $value = $page->exchange->body()->value($path);

                if ($value !== null && $value !== '' && !is_bool($value)) {
                    return $inject->apply($first, $value, $page->exchange);
                }

                if ($value === true) {
                    throw $page->exchange->failure(
                        "gave true at \"{$path->text}\", which is no cursor. Check that path.",
                    );
                }

                if ($path->hasStar() && (int) $page->records > 0) {
                    throw $page->exchange->failure(
                        "gave records, but no value at \"{$path->text}\" to go on from. Check that path.",
                    );
                }

                $path->hasStar() ? MistypedPath::refuseRecords($page, $path) : MistypedPath::refuseCursor($page, $path);

                return null;
            },
            $stopsOnError,
            $stop,
            records: $path->hasStar() ? $path : null,
        );
    }

    /** @internal */
    public static function linkHeader(string $relation, bool $stopsOnError, ?StopWhen $stop): self
    {
        return new self(
            static function (RequestInterface $first, Page $page) use ($relation): ?RequestInterface {
                $link = Links::inHeader($page->exchange->response, $relation);

                return $link === null ? null : RequestOption::uri()->apply($first, $link, $page->exchange);
            },
            $stopsOnError,
            $stop,
        );
    }

    /**
     * Asks for a page only when the one before it has been used.
     *
     * @internal
     *
     * @param Closure(RequestInterface): Exchange $send
     *
     * @return Generator<int, Exchange, ?int, ?RequestInterface> may be sent the number of records in each, and returns
     *     the last request if its page leads to itself
     */
    public function pages(RequestInterface $request, Closure $send, Origins $origins): Generator
    {
        $first = $this->first === null ? $request : ($this->first)($request);
        [$next, $seen, $results, $last] = [$first, [], 0, null];

        while ($next !== null && !isset($seen[self::identity($next)])) {
            $last = self::identity($next);
            $seen[$last] = true;
            $exchange = $send($next);
            $counted = yield $exchange;

            if ($this->stopsOnError && !$exchange->isSuccess()) {
                return null;
            }

            $records = match (true) {
                $counted !== null => $counted,
                !$exchange->isSuccess() => null,
                $this->records !== null => $exchange->body()->count($this->records),
                default => $exchange->items(),
            };
            $added = $records ?? $this->size;
            $results = $results === null || $added === null ? null : $results + $added;
            $page = new Page($exchange, count($seen), $records, $results);
            $next = $this->stop?->holds($page) === true ? null : ($this->next)($first, $page);
            $next = $next === null ? null : $origins->admit($request, $next, $exchange);
        }

        return $next !== null && self::identity($next) === $last ? $next : null;
    }

    private static function isPastTheEnd(Page $page, ?DottedPath $records): bool
    {
        if ($records !== null && (int) $page->records === 0) {
            MistypedPath::refuseRecords($page, $records);
        }

        return match (true) {
            $page->records !== null => $page->records === 0,
            $records !== null => $page->exchange->body()->isEmpty($records),
            default => $page->exchange->isEmpty(),
        };
    }

    private static function identity(RequestInterface $request): string
    {
        $headers = $request->getHeaders();
        ksort($headers);

        return hash('xxh128', serialize([(string) $request->getUri(), $headers, Exchange::sent($request)]));
    }
}
