<?php

declare(strict_types=1);

namespace Flow\Filesystem\Local;

use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\FileStatus;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Mount;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Filter;
use Flow\Filesystem\Path\Filter\KeepAll;
use Flow\Filesystem\SourceStream;
use Flow\Filesystem\Store\LocalDisk;
use Flow\Filesystem\Store\StoreProvider;
use Flow\Filesystem\Store\WrapperStore;
use Generator;

/** The local disk, and the URLs of PHP's stream wrappers. Writing creates the directories. */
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
        return (new LocalFile($this, $path))->write('ab');
    }

    public function create(Path $path): DestinationStream
    {
        return (new LocalFile($this, $path))->create();
    }

    public function getSystemTmpDir(): Path
    {
        return Path::from("{$this->mount->protocol}://" . sys_get_temp_dir());
    }

    /** @return Generator<int, FileStatus> */
    public function list(Path $path, Filter $pathFilter = new KeepAll()): Generator
    {
        return (new LocalFile($this, $path))->list($pathFilter);
    }

    /** @internal */
    public function locate(Path $path): array
    {
        if ($path->isLocal()) {
            return [new LocalDisk(), $path];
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
        return (new LocalFile($this, $from))->moveTo(new LocalFile($this, $to));
    }

    /** @return array{protocol: string} */
    public function normalize(): array
    {
        return ['protocol' => $this->mount->protocol];
    }

    public function readFrom(Path $path): SourceStream
    {
        return (new LocalFile($this, $path))->read();
    }

    public function rm(Path $path, bool $recursive = true): bool
    {
        return (new LocalFile($this, $path))->remove($recursive);
    }

    public function status(Path $path): ?FileStatus
    {
        return $this->list($path)->current();
    }

    public function supports(Path $path): bool
    {
        return (
            $this->mount->supports($path)
            || $this->mount->protocol === 'file'
            && array_intersect([$path->protocol(), strtolower($path->protocol())], stream_get_wrappers()) !== []
        );
    }

    public function writeTo(Path $path): DestinationStream
    {
        return (new LocalFile($this, $path))->write('wb');
    }
}
