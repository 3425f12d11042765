<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Http\IO\Extractor\Pagination;

use Flow\ETL\Adapter\Http\IO\Message\DottedPath;
use Flow\ETL\Adapter\Http\IO\Message\Exchange;
use Flow\ETL\Adapter\Http\IO\Message\JsonBody;
use Flow\ETL\Foundation\NearNames;
use Generator;

/** @internal Tells a cursor's path that is wrong from an only page, which may leave its cursor out. */
final class MistypedPath
{
    /** Throws if the body lacks the path, but has a value under a name like its last step. */
    public static function refuse(Exchange $exchange, DottedPath $path): void
    {
        $body = $exchange->body();

        if (!$body instanceof JsonBody || $path->isOptional || $path->hasStar() || $body->records($path) !== null) {
            return;
        }

        $words = static fn(string $name): string => (
            ' ' . strtolower((string) preg_replace('/[_-]+|(?<=[a-z])(?=[A-Z])/', ' ', $name)) . ' '
        );
        $last = $path->steps[count($path->steps) - 1] ?? '';

        foreach (self::values(json_decode($body->text), '') as $found => $name) {
            // A page has the cursors of its own edges too, and its own number.
            $isPart =
                preg_match('/next/i', $name) === 1
                && (str_contains($words($name), $words($last)) || str_contains($words($last), $words($name)));

            if ($isPart || NearNames::meant($last, [$name]) !== null) {
                throw $exchange->failure(
                    "gave nothing at \"{$path->text}\" to go on from. Did you mean \"{$found}\"? If an only page leaves it out, write \"?{$path->text}\".",
                );
            }
        }
    }

    /** @return Generator<string, string> by its path, the name of each value outside lists that could be a cursor */
    private static function values(mixed $object, string $prefix): Generator
    {
        /** @var mixed $value */
        foreach (is_object($object) ? get_object_vars($object) : [] as $name => $value) {
            $path = $prefix . str_replace('.', '\.', (string) $name);

            yield from is_int($value) || is_string($value) && $value !== ''
                ? [$path => (string) $name]
                : self::values($value, "{$path}.");
        }
    }
}
