<?php

declare(strict_types=1);

namespace Flow\Tests\Filesystem;

use Closure;
use DomainException;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\FileExistsException;
use Flow\Filesystem\FileStatus;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Mount;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Filter;
use Flow\Filesystem\Path\Filter\KeepAll;
use Flow\Filesystem\SourceStream;
use Generator;

/**
 * A user's class over an object store, made of public API alone: keys with no directories, uploads that land at
 * close(), and a client with exceptions of its own. The bytes are in temporary files, outside PHP's memory.
 */
final class KeyValueFilesystem implements Filesystem
{
    /** @var array<string, resource> by key */
    public array $objects = [];

    /** @var ?Closure(string, string): void is told the name and the key of each request, and may throw */
    public ?Closure $before = null;

    public static function fromArray(array $configuration): static
    {
        return new self();
    }

    public function appendTo(Path $path): DestinationStream
    {
        $stream = $this->writeTo($path);

        return isset($this->objects[$path->path()]) ? $stream->fromResource($this->objects[$path->path()]) : $stream;
    }

    public function create(Path $path): DestinationStream
    {
        return new KeyValueStream($path, tmpfile(), function ($bytes) use ($path): void {
            $key = $this->request('put', $path);
            $this->objects[$key] = isset($this->objects[$key]) ? throw new FileExistsException($path) : $bytes;
        });
    }

    public function getSystemTmpDir(): Path
    {
        return Path::from('kv://tmp');
    }

    public function list(Path $path, Filter $pathFilter = new KeepAll()): Generator
    {
        $this->request('list', $path);
        ksort($this->objects, SORT_STRING);

        foreach ($this->objects as $key => $bytes) {
            $status = new FileStatus(Path::from("kv:/{$key}"), true, fstat($bytes)['size']);

            if ($path->matches($status->path) && $pathFilter->accept($status)) {
                yield $status;
            }
        }
    }

    public function mount(): Mount
    {
        return new Mount('kv');
    }

    public function mv(Path $from, Path $to): bool
    {
        $key = $this->request('move', $to);

        if (!isset($this->objects[$from->path()])) {
            return false;
        }

        $bytes = $this->objects[$from->path()];
        unset($this->objects[$from->path()]);
        $this->objects[$key] = $bytes;

        return true;
    }

    public function normalize(): ?array
    {
        return null;
    }

    public function readFrom(Path $path): SourceStream
    {
        return new KeyValueStream(
            $path,
            $this->objects[$this->request('get', $path)] ?? throw new DomainException("No such key: {$path->path()}"),
        );
    }

    public function rm(Path $path, bool $recursive = true): bool
    {
        [$prefix, $count] = [$this->request('delete', $path) . '/', count($this->objects)];

        foreach (array_keys($this->objects) as $key) {
            if ($path->matches(Path::from("kv:/{$key}")) || $recursive && str_starts_with($key, $prefix)) {
                unset($this->objects[$key]);
            }
        }

        return count($this->objects) < $count;
    }

    public function status(Path $path): ?FileStatus
    {
        if ($path->isPattern()) {
            return $this->list($path)->current();
        }

        $bytes = $this->objects[$this->request('head', $path)] ?? null;

        return $bytes === null ? null : new FileStatus($path, true, fstat($bytes)['size']);
    }

    public function supports(Path $path): bool
    {
        return $path->protocol() === 'kv';
    }

    public function writeTo(Path $path): DestinationStream
    {
        return new KeyValueStream($path, tmpfile(), function ($bytes) use ($path): void {
            $this->objects[$this->request('put', $path)] = $bytes;
        });
    }

    private function request(string $name, Path $path): string
    {
        $this->before?->__invoke($name, $path->path());

        return $path->path();
    }
}
