<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

use Exception;
use Flow\ETL\Foundation\Exception\StreamException;
use Flow\Native\Codec;
use Generator;

/**
 * Packs and unpacks blocks with the extension's codecs.
 *
 * @internal
 */
final class NativeCodec
{
    /** Enough for the workers to share. */
    private const PACKED_AT_ONCE = 4 << 20;

    /** @param 'gzip'|'zstd' $format */
    public function __construct(
        private readonly string $format,
    ) {}

    /**
     * @param iterable<string> $blocks
     * @return Generator<int, string>
     */
    public function pack(iterable $blocks, int $threads): Generator
    {
        $codec = Codec::start($this->format, compress: true);
        $text = '';

        foreach ($blocks as $block) {
            $text .= $block;

            if (strlen($text) >= self::PACKED_AT_ONCE) {
                yield $codec->update($text, $threads);
                $text = '';
            }
        }

        yield $codec->update($text, $threads);
        yield $codec->finish();
    }

    /**
     * @param Generator<int, string> $blocks
     * @return Generator<int, string>
     */
    public function unpack(Generator $blocks, string $uri): Generator
    {
        $codec = Codec::start($this->format, compress: false);
        $read = 0;

        foreach ($blocks as $read => $block) {
            while (($text = $this->feed($codec, $block, $uri)) !== '') {
                yield $read => $text;
                $block = '';
            }
        }

        yield $read => $read === 0
            ? throw StreamException::damagedArchive($uri, $this->format, 'it is empty')
            : $this->feed($codec, null, $uri);
    }

    /** @param ?string $block null at the end */
    private function feed(Codec $codec, ?string $block, string $uri): string
    {
        try {
            return $block === null ? $codec->finish() : $codec->update($block, 1);
        } catch (Exception $failure) {
            // Any other class comes from the application, through a signal handler.
            throw $failure::class === Exception::class
                ? StreamException::damagedArchive($uri, $this->format, $failure->getMessage())
                : $failure;
        }
    }
}
