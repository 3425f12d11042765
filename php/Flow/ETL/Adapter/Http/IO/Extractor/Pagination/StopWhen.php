<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Extractor\Pagination;

use Closure;
use Flow\ETL\Adapter\Http\IO\Message\DottedPath;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;

/** When a page is the last. The `http_stop_when_` functions make these. */
final class StopWhen
{
    /** @param Closure(Page): bool $test */
    private function __construct(
        private readonly Closure $test,
    ) {}

    /** @internal */
    public static function anyOf(self ...$conditions): self
    {
        return new self(static fn(Page $page): bool => self::some($conditions, $page, true));
    }

    /** @internal */
    public static function allOf(self ...$conditions): self
    {
        return $conditions === []
            ? throw new InvalidArgumentException('http_stop_when_all_of() needs at least one condition.')
            : new self(static fn(Page $page): bool => !self::some($conditions, $page, false));
    }

    /** @internal */
    public static function pathMissing(string $path): self
    {
        return new self(static function (Page $page) use ($path): bool {
            MistypedPath::refuseCursor($page, new DottedPath($path));

            return $page->exchange->body()->value(new DottedPath($path)) === null;
        });
    }

    /** @internal */
    public static function emptyPath(string $path): self
    {
        return new self(static function (Page $page) use ($path): bool {
            MistypedPath::refuseRecords($page, new DottedPath($path));

            return $page->exchange->body()->isEmpty(new DottedPath($path));
        });
    }

    /** @internal XML has only text, so `true` and `1` are taken as text too. */
    public static function flag(string $path, bool $is): self
    {
        return new self(static fn(Page $page): bool => in_array(
            $page->exchange->body()->value(new DottedPath($path)),
            $is ? [true, 'true', 1, '1'] : [false, 'false', 0, '0'],
            true,
        ));
    }

    /** @internal */
    public static function totalReached(string $path): self
    {
        return new self(static fn(Page $page): bool => $page->results() >= $page->total(new DottedPath($path)));
    }

    /** @internal */
    public static function maxPages(int $pages): self
    {
        return $pages < 1
            ? throw new InvalidArgumentException("The most pages must be at least 1, but is {$pages}.")
            : new self(static fn(Page $page): bool => $page->number >= $pages);
    }

    /** @internal */
    public static function maxResults(int $count): self
    {
        return $count < 1
            ? throw new InvalidArgumentException("The most results must be at least 1, but is {$count}.")
            : new self(static fn(Page $page): bool => $page->results() >= $count);
    }

    public function and(self $other): self
    {
        return self::allOf($this, $other);
    }

    public function or(self $other): self
    {
        return self::anyOf($this, $other);
    }

    /** @internal */
    public function holds(Page $page): bool
    {
        return ($this->test)($page);
    }

    /** @param array<self> $conditions */
    private static function some(array $conditions, Page $page, bool $is): bool
    {
        foreach ($conditions as $condition) {
            if ($condition->holds($page) === $is) {
                return true;
            }
        }

        return false;
    }
}
