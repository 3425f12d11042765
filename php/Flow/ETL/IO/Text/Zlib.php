<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

use Flow\ETL\Foundation\Exception\RuntimeException;
use Flow\ETL\Foundation\Exception\StreamException;
use Generator;
use InflateContext;

/**
 * Gzip through PHP's zlib extension.
 *
 * @internal
 */
final class Zlib
{
    /** Deflate packs about a thousand to one at most, so a slice unpacks to 4 MiB or less. */
    private const SLICE_BYTES = 4096;

    private const TEXT_BYTES = 256 << 10;

    /**
     * @param iterable<string> $blocks
     * @return Generator<int, string>
     */
    public static function pack(iterable $blocks): Generator
    {
        $context = self::checked(deflate_init(ZLIB_ENCODING_GZIP));

        foreach ($blocks as $block) {
            yield self::checked(deflate_add($context, $block, ZLIB_NO_FLUSH));
        }

        yield self::checked(deflate_add($context, '', ZLIB_FINISH));
    }

    /**
     * @param Generator<int, string> $blocks
     * @return Generator<int, string>
     */
    public static function unpack(Generator $blocks, string $uri): Generator
    {
        $member = null;
        $read = 0;

        foreach ($blocks as $read => $block) {
            $text = '';

            for ($position = 0; $position < strlen($block); $position += $taken) {
                $member ??= self::checked(inflate_init(ZLIB_ENCODING_GZIP));
                $before = inflate_get_read_len($member);
                $text .= self::inflate($member, substr($block, $position, self::SLICE_BYTES), $uri);
                $taken = inflate_get_read_len($member) - $before;
                $member = inflate_get_status($member) === ZLIB_STREAM_END ? null : $member;

                if (strlen($text) >= self::TEXT_BYTES) {
                    yield $read => $text;
                    $text = '';
                }
            }

            yield $read => $text;
        }

        if ($member !== null || $read === 0) {
            throw StreamException::damagedArchive($uri, 'gzip', $read === 0 ? 'it is empty' : 'it ends too early');
        }
    }

    /**
     * @template T
     * @param T|false $result
     * @return T
     */
    private static function checked(mixed $result): mixed
    {
        return $result === false ? throw new RuntimeException('The zlib extension ran out of memory.') : $result;
    }

    private static function inflate(InflateContext $member, string $bytes, string $uri): string
    {
        set_error_handler(static fn(): bool => true);

        try {
            $text = inflate_add($member, $bytes);
        } finally {
            restore_error_handler();
        }

        return $text === false ? throw StreamException::damagedArchive($uri, 'gzip', 'its data is not valid') : $text;
    }
}
