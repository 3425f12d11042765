<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Stream;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\StreamException;
use Flow\Filesystem\Exception\InvalidSchemeException;
use Flow\Filesystem\Exception\MissingStoreException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\FilesystemStore;
use Flow\Filesystem\Store\Store;
use Flow\Filesystem\Store\Stores;
use Flow\Filesystem\Store\WrapperStore;
use Flow\Filesystem\Stream\Handle;
use Generator;

/**
 * What a reader or a writer was pointed at: a path in a store, or an open stream.
 *
 * @internal
 */
final class Endpoint
{
    /** Stands in the path of an open stream. No wrapper is ever asked for it. */
    private const RESOURCE = 'resource';

    public readonly Path $path;

    public readonly Store $store;

    /** An open stream that the caller owns. */
    private readonly ?Handle $given;

    private readonly bool $isSeekable;

    private ?Blocks $blocks = null;

    /** @param string|Path|resource $target */
    public function __construct(mixed $target, Filesystem|Store $place = new NativeLocalFilesystem())
    {
        if (is_string($target) || $target instanceof Path) {
            try {
                [$this->store, $this->path] = $place instanceof Store
                    ? [$place, Path::from($target)]
                    : Stores::locate($place, Path::from($target));
            } catch (InvalidSchemeException|MissingStoreException $cause) {
                throw new InvalidArgumentException($cause->getMessage(), previous: $cause);
            }

            [$this->given, $this->isSeekable] = [null, false];

            return;
        }

        if (!in_array(get_debug_type($target), ['resource (stream)', 'resource (persistent stream)'], true)) {
            throw StreamException::notAStream($target);
        }

        $this->store = new WrapperStore();
        $facts = stream_get_meta_data($target);
        $this->path = Path::from(self::RESOURCE . '://' . get_resource_id($target));
        $this->given = new Handle($target, $this->path->uri());
        // A wrapper written in PHP always claims to be seekable.
        $this->isSeekable = $facts['seekable'] && in_array($facts['stream_type'], ['STDIO', 'MEMORY', 'TEMP'], true);
    }

    /** Whether the path stands for one stream, so that nothing in it is a pattern, a partition or an extension. */
    public static function isOpaque(Path $path): bool
    {
        return in_array(strtolower($path->protocol()), [self::RESOURCE, 'php', 'data'], true);
    }

    /** A web address has no directories to list, and its `?` starts a query. */
    public static function isWeb(Path $path): bool
    {
        return in_array(strtolower($path->protocol()), ['http', 'https'], true);
    }

    /** One of the files that the path stands for. */
    public function at(string $path): self
    {
        return $path === $this->path->location() ? $this : new self($path, $this->store);
    }

    /** @return Generator<int, string> the stored bytes, keyed by how many have been read; a block may be empty */
    public function blocks(): Generator
    {
        if ($this->store instanceof ObjectStore) {
            return Download::ofObject($this->store, $this->path);
        }

        if ($this->store instanceof FilesystemStore) {
            return Download::from($this->store, $this->path);
        }

        $handle = $this->given ?? Handle::open($this->storedPath(), 'rb');
        $blocks = ($this->blocks ??= new Blocks($this->path->uri(), $this->isSeekable))->of($handle);

        // A filter changes the number of bytes, and a stream in memory cannot break off.
        return self::isOpaque($this->path) && ($this->given === null || $this->isSeekable)
            ? $blocks
            : Download::whole($blocks, $handle, $this->path->uri());
    }

    /** The path of the regular file that holds the stored bytes, if one does. */
    public function regularFile(): ?string
    {
        $path = $this->storedPath();

        // The kernel's own files have text but no size.
        $isStored =
            !$this->store instanceof FilesystemStore
            && !str_contains($path, '://')
            && !str_starts_with($path, '/proc/');

        return $isStored && ($this->path->isLocal() || !(new self($path))->isNameless()) ? $path : null;
    }

    /** Whether this is one stream with no file name to it: an open one, one of PHP's own, a pipe or a device. */
    public function isNameless(): bool
    {
        if (!$this->store instanceof Disk) {
            return self::isOpaque($this->path);
        }

        $path = $this->path->location();

        // The store is asked first because, unlike is_file(), it raises no warning outside open_basedir.
        return (
            preg_match('~^/dev/(?:stdin|stdout|stderr|fd/\d+)$~D', $path) === 1
            || $this->store->exists($path)
            && !is_file($path)
            && file_exists($path)
            && !is_dir($path)
        );
    }

    public function isRepeatable(): bool
    {
        return match (true) {
            $this->given !== null => $this->isSeekable,
            $this->store instanceof Disk => !$this->isNameless(),
            default => preg_match('~php://(?:stdin|fd/)~i', $this->path->location()) !== 1,
        };
    }

    public function output(): Output
    {
        return new Output($this->given, $this->path->location());
    }

    /** PHP's zlib wrapper takes a cut-off archive for a short file, so what it wraps is read directly. */
    private function storedPath(): string
    {
        return $this->path->protocol() === 'compress.zlib'
            ? explode('://', $this->path->location(), 2)[1]
            : $this->path->location();
    }
}
