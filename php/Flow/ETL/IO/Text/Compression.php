<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

use Flow\ETL\Foundation\Exception\StreamException;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\Values\Column\Extension;
use Flow\Filesystem\Path;
use Generator;

/**
 * The archive formats that a file name can ask for, by extension.
 *
 * @internal
 */
enum Compression: string
{
    case Gzip = 'gz';
    case Zstd = 'zst';

    /** @return list<string> an extension as it is, and with that of each archive after it */
    public static function extensionsOf(string $plain): array
    {
        return [$plain, ...array_map(static fn(self $each): string => "{$plain}.{$each->value}", self::cases())];
    }

    /**
     * By the first stored bytes, or else by the name, so that an empty archive is an error.
     * A `compress.zlib://` URL does its own.
     */
    public static function of(Path $path, string $start = ''): ?self
    {
        return match (true) {
            str_starts_with($start, "\x1F\x8B\x08") => self::Gzip,
            str_starts_with($start, "\x28\xB5\x2F\xFD") => self::Zstd,
            Endpoint::isOpaque($path), str_starts_with($path->protocol(), 'compress.') => null,
            default => self::ofName(Endpoint::isWeb($path) ? explode('?', $path->location())[0] : $path->location()),
        };
    }

    public static function ofName(string $name): ?self
    {
        return self::tryFrom(strtolower(substr((string) strrchr($name, '.'), 1)));
    }

    public function assertAvailable(string $uri): void
    {
        if (self::hasCodec() || $this === self::Gzip && extension_loaded('zlib')) {
            return;
        }

        throw $this === self::Gzip ? StreamException::needsZlib($uri) : StreamException::needsExtension($uri);
    }

    /**
     * One member or frame, since gzdecode() stops after the first.
     *
     * @param iterable<string> $blocks
     * @return Generator<int, string>
     */
    public function pack(iterable $blocks, int $threads = 1): Generator
    {
        yield from self::hasCodec() ? (new NativeCodec($this->format()))->pack($blocks, $threads) : Zlib::pack($blocks);
    }

    /**
     * @param Generator<int, string> $blocks
     * @return Generator<int, string> in pieces of bounded size, each with the key of the block that it came from
     */
    public function unpack(Generator $blocks, string $uri): Generator
    {
        $this->assertAvailable($uri);

        return self::hasCodec()
            ? (new NativeCodec($this->format()))->unpack($blocks, $uri)
            : Zlib::unpack($blocks, $uri);
    }

    /** @return 'gzip'|'zstd' */
    public function format(): string
    {
        return $this === self::Gzip ? 'gzip' : 'zstd';
    }

    public static function hasCodec(): bool
    {
        return Extension::problem() === null;
    }
}
