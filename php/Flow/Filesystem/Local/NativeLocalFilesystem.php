<?php

declare(strict_types=1);

namespace Flow\Filesystem\Local;

use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\FileStatus;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Mount;
use Flow\Filesystem\Objects\ObjectFile;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Filter;
use Flow\Filesystem\Path\Filter\KeepAll;
use Flow\Filesystem\SourceStream;
use Flow\Filesystem\Store\LocalDisk;
use Flow\Filesystem\Store\StoreProvider;
use Flow\Filesystem\Store\WrapperStore;
use Generator;

/** The local disk, object stores, and the URLs of PHP's stream wrappers. Writing creates the directories. */
final readonly class NativeLocalFilesystem implements Filesystem, StoreProvider
{
    public function __construct(
        private Mount $mount = new Mount('file'),
    ) {}

    public static function fromArray(array $configuration): static
    {
        return new self(new Mount((string) ($configuration['protocol'] ?? 'file')));
    }

    public function appendTo(Path $path): DestinationStream
    {
        return $this->file($path)->write('ab');
    }

    public function create(Path $path): DestinationStream
    {
        return $this->file($path)->create();
    }

    public function getSystemTmpDir(): Path
    {
        return Path::from("{$this->mount->protocol}://" . sys_get_temp_dir());
    }

    /** @return Generator<int, FileStatus> */
    public function list(Path $path, Filter $pathFilter = new KeepAll()): Generator
    {
        return $this->file($path)->list($pathFilter);
    }

    /** @internal */
    public function locate(Path $path): array
    {
        if ($path->isLocal()) {
            return [new LocalDisk(), $path];
        }

        if ($this->isObject($path)) {
            return [ObjectStore::of($path), $path];
        }

        return (
            $this->mount->supports($path) ? [new LocalDisk(), Path::from($path->path())] : [new WrapperStore(), $path]
        );
    }

    public function mount(): Mount
    {
        return $this->mount;
    }

    public function mv(Path $from, Path $to): bool
    {
        [$old, $new] = [$this->file($from), $this->file($to)];

        return match (true) {
            $old instanceof LocalFile && $new instanceof LocalFile => $old->moveTo($new),
            $old instanceof ObjectFile && $new instanceof ObjectFile => $old->moveTo($new),
            default => throw RuntimeException::cannot(
                'rename',
                $from->uri(),
                'the new name is in another store. Use file_move()',
            ),
        };
    }

    /** @return array{protocol: string} */
    public function normalize(): array
    {
        return ['protocol' => $this->mount->protocol];
    }

    public function readFrom(Path $path): SourceStream
    {
        return $this->file($path)->read();
    }

    public function rm(Path $path, bool $recursive = true): bool
    {
        return $this->file($path)->remove($recursive);
    }

    public function status(Path $path): ?FileStatus
    {
        return $this->list($path)->current();
    }

    public function supports(Path $path): bool
    {
        return (
            $this->mount->supports($path)
            || $this->isObject($path)
            || $this->mount->protocol === 'file'
            && array_intersect([$path->protocol(), strtolower($path->protocol())], stream_get_wrappers()) !== []
        );
    }

    public function writeTo(Path $path): DestinationStream
    {
        return $this->file($path)->write('wb');
    }

    private function file(Path $path): LocalFile|ObjectFile
    {
        return $this->isObject($path) ? new ObjectFile(ObjectStore::of($path), $path) : new LocalFile($this, $path);
    }

    /** A stream wrapper that the application has registered wins. */
    private function isObject(Path $path): bool
    {
        return (
            $this->mount->protocol === 'file'
            && in_array($path->protocol(), array_diff(['s3', 'az', 'gs'], stream_get_wrappers()), true)
        );
    }
}
