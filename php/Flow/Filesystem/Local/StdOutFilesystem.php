<?php

declare(strict_types=1);

namespace Flow\Filesystem\Local;

use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\FileStatus;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Mount;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Filter;
use Flow\Filesystem\Path\Filter\KeepAll;
use Flow\Filesystem\SourceStream;
use Flow\Filesystem\Store\StoreProvider;
use Flow\Filesystem\Store\Stores;
use Flow\Filesystem\Store\WrapperStore;
use Flow\Filesystem\Stream\Handle;
use Flow\Filesystem\Stream\Sink;
use Generator;

/** Sends every file to standard output, or where the path's option `stream` says: to `stderr` or PHP's `output`. */
final readonly class StdOutFilesystem implements Filesystem, StoreProvider
{
    public function __construct(
        private Mount $mount = new Mount('stdout'),
    ) {}

    public static function fromArray(array $configuration): static
    {
        return new self(new Mount((string) ($configuration['protocol'] ?? 'stdout')));
    }

    public function appendTo(Path $path): DestinationStream
    {
        return $this->writeTo($path);
    }

    public function create(Path $path): DestinationStream
    {
        return $this->writeTo($path);
    }

    public function getSystemTmpDir(): Path
    {
        throw self::holdsNothing('keep temporary files in');
    }

    public function list(Path $path, Filter $pathFilter = new KeepAll()): Generator
    {
        yield from [];
    }

    /** @internal */
    public function locate(Path $path): array
    {
        return [
            new WrapperStore(),
            Path::from(match ($path->options()->get('stream', 'stdout')) {
                'stdout' => 'php://stdout',
                'stderr' => 'php://stderr',
                'output' => 'php://output',
                default => throw new InvalidArgumentException('The option "stream" is "stdout", "stderr" or "output".'),
            }),
        ];
    }

    public function mount(): Mount
    {
        return $this->mount;
    }

    public function mv(Path $from, Path $to): bool
    {
        throw self::holdsNothing('move files in');
    }

    /** @return array{protocol: string} */
    public function normalize(): array
    {
        return ['protocol' => $this->mount->protocol];
    }

    public function readFrom(Path $path): SourceStream
    {
        throw self::holdsNothing('read');
    }

    public function rm(Path $path, bool $recursive = true): bool
    {
        throw self::holdsNothing('remove files from');
    }

    public function status(Path $path): ?FileStatus
    {
        return null;
    }

    public function supports(Path $path): bool
    {
        return $this->mount->supports($path);
    }

    public function writeTo(Path $path): DestinationStream
    {
        return Sink::of($path, Handle::open(Stores::locate($this, $path)[1]->location(), 'wb'));
    }

    private static function holdsNothing(string $action): RuntimeException
    {
        return RuntimeException::cannot($action, 'standard output', 'it can only be written to');
    }
}
