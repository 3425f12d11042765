<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Extractor\Pagination;

use Closure;
use Flow\ETL\Adapter\Http\IO\Message\DottedPath;
use Flow\ETL\Adapter\Http\IO\Message\JsonBody;
use Flow\ETL\Adapter\Http\IO\Message\Links;
use Flow\ETL\Foundation\NearNames;

/**
 * A wrong path would make the first page the last. An only page may leave a path out too, so this asks what else
 * the page has.
 *
 * @internal
 */
final class MistypedPath
{
    private const LEADS_ON = '/ (next|more|cursor|token|after|continuation|continue|marker|bookmark|scroll|truncated) /';

    /** `next_start` does lead on, but a `nextSyncToken` stands on the last page. */
    private const LEADS_NOWHERE = '/ sync |^(?!.* next ).* (prev|previous|before|start|current) /';

    /** Text under any other name could be a cursor. */
    private const LABELS = '/ (status|state|result|message|kind|object|type|version|etag|time|timestamp|date|at|self|first|last|url|title|name|query|code|context|request id|trace id) $/';

    /** Throws if the first page lacks the path, but has something that could lead to another. */
    public static function refuseCursor(Page $page, DottedPath $path): void
    {
        self::refuse($page, $path, static function (string $found, mixed $value) use ($page): bool {
            $words = ' ' . strtolower((string) preg_replace('/[\W_]+|(?<=[a-z])(?=[A-Z])/', ' ', $found)) . ' ';

            return match (true) {
                is_array($value), in_array($value, [false, 'false', 0, '0', ''], true) => false,
                preg_match(self::LEADS_NOWHERE, $words) === 1 => false,
                preg_match(self::LEADS_ON, $words) === 1 => true,
                // In XML, a lone record cannot be told from what surrounds it.
                default => is_string($value)
                    && $page->exchange->body() instanceof JsonBody
                    && preg_match(self::LABELS, $words) !== 1,
            };
        });

        if (self::lacks($page, $path) && Links::inHeader($page->exchange->response, 'next') !== null) {
            throw $page->exchange->failure(
                "gave nothing at \"{$path->text}\", but a Link header that leads on. Use http_pagination_link_header().",
            );
        }
    }

    /** Throws if the first page lacks the path, but has a list with items. */
    public static function refuseRecords(Page $page, DottedPath $path): void
    {
        self::refuse($page, $path, static fn(string $_, mixed $value): bool => is_array($value));
    }

    /** @param Closure(string, mixed): bool $couldBeMeant by a value and its path */
    private static function refuse(Page $page, DottedPath $path, Closure $couldBeMeant): void
    {
        $last = $path->steps[count($path->steps) - 1] ?? '';
        [$near, $others] = [[], []];

        foreach (self::lacks($page, $path) ? $page->exchange->body()->outline() : [] as $found => $value) {
            if ($value !== '' && NearNames::meant($last, array_slice((new DottedPath($found))->steps, -1)) !== null) {
                $near[] = $found;
            } elseif ($couldBeMeant($found, $value)) {
                $others[] = $found;
            }
        }

        if ($near !== [] || $others !== []) {
            throw $page->exchange->failure(sprintf(
                'gave nothing at "%1$s". Did you mean "%2$s"? If an only page leaves it out, write "?%1$s".',
                $path->text,
                implode('" or "', array_slice($near === [] ? $others : $near, 0, 3)),
            ));
        }
    }

    private static function lacks(Page $page, DottedPath $path): bool
    {
        return (
            $page->number === 1
            && $page->exchange->isSuccess()
            && !$path->isOptional
            && !$page->exchange->body()->has($path)
        );
    }
}
