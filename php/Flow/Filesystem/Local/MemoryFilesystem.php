<?php

declare(strict_types=1);

namespace Flow\Filesystem\Local;

use DateTimeImmutable;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\FileExistsException;
use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\FileStatus;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Mount;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Filter;
use Flow\Filesystem\Path\Filter\KeepAll;
use Flow\Filesystem\SourceStream;
use Flow\Filesystem\Store\Stores;
use Flow\Filesystem\Stream\Sink;
use Flow\Filesystem\Stream\StringSource;
use Generator;

/** Files that last as long as this object, and count towards `memory_limit`. A directory is there while it has files. */
final class MemoryFilesystem implements Filesystem
{
    /** @var array<string, string> by path */
    private array $files = [];

    /** @var array<string, int> when each was last written */
    private array $times = [];

    public function __construct(
        private readonly Mount $mount = new Mount('memory'),
    ) {}

    public static function fromArray(array $configuration): static
    {
        throw new InvalidArgumentException('A filesystem in memory cannot be rebuilt from an array. Pass the object.');
    }

    public function appendTo(Path $path): DestinationStream
    {
        $key = $this->key($path);
        $this->add($key, '');

        return new Sink($path, fn(string $data): mixed => $this->add($key, $data), static fn(): mixed => null);
    }

    public function create(Path $path): DestinationStream
    {
        [$key, $bytes] = [$this->key($path), ''];

        return new Sink(
            $path,
            static function (string $data) use (&$bytes): void {
                $bytes .= $data;
            },
            function () use ($key, $path, &$bytes): void {
                isset($this->files[$key]) ? throw new FileExistsException($path) : $this->add($key, $bytes);
            },
        );
    }

    public function getSystemTmpDir(): Path
    {
        return Path::from("{$this->mount->protocol}://.flow-tmp");
    }

    /** @return Generator<int, FileStatus> */
    public function list(Path $path, Filter $pathFilter = new KeepAll()): Generator
    {
        foreach ($this->matches($path) as $key) {
            $status = isset($this->files[$key])
                ? new FileStatus(
                    $path->at($key),
                    true,
                    strlen($this->files[$key]),
                    new DateTimeImmutable("@{$this->times[$key]}"),
                )
                : new FileStatus($path->at($key), false);

            if ($pathFilter->accept($status)) {
                yield $status;
            }
        }
    }

    public function mount(): Mount
    {
        return $this->mount;
    }

    public function mv(Path $from, Path $to): bool
    {
        [$old, $new] = [$this->key($from), $this->key($to)];
        $keys = isset($this->files[$old]) ? [$old] : $this->below($old);

        foreach ($keys as $key) {
            [$moved, $bytes, $time] = [$new . substr($key, strlen($old)), $this->files[$key], $this->times[$key]];
            unset($this->files[$key], $this->times[$key]);
            [$this->files[$moved], $this->times[$moved]] = [$bytes, $time];
        }

        return $keys !== [];
    }

    public function normalize(): ?array
    {
        return null;
    }

    public function readFrom(Path $path): SourceStream
    {
        return new StringSource(
            $path,
            $this->files[$this->key($path)] ?? throw RuntimeException::cannot(
                'read',
                $path->uri(),
                'there is no such file',
            ),
        );
    }

    public function rm(Path $path, bool $recursive = true): bool
    {
        $count = count($this->files);

        foreach ($this->matches($path) as $match) {
            foreach (isset($this->files[$match]) || !$recursive ? [$match] : $this->below($match) as $key) {
                unset($this->files[$key], $this->times[$key]);
            }
        }

        return count($this->files) < $count;
    }

    public function status(Path $path): ?FileStatus
    {
        return $this->list($path)->current();
    }

    public function supports(Path $path): bool
    {
        return $this->mount->supports($path);
    }

    public function writeTo(Path $path): DestinationStream
    {
        unset($this->files[$this->key($path)]);

        return $this->appendTo($path);
    }

    private function add(string $key, string $bytes): void
    {
        $this->files[$key] ??= '';
        $this->files[$key] .= $bytes;
        $this->times[$key] = time();
    }

    /** @return list<string> */
    private function below(string $directory): array
    {
        /** @var list<string> */
        return array_values((array) preg_grep('~^' . preg_quote("{$directory}/", '~') . '~', array_keys($this->files)));
    }

    private function key(Path $path): string
    {
        Stores::assertSupports($this, $path);

        return rtrim((string) preg_replace('~//+~', '/', $path->path()), '/');
    }

    /** @return list<string> files and directories, in byte order. A path that exists as written is no pattern */
    private function matches(Path $path): array
    {
        $key = $this->key($path);

        if ($key === '' || isset($this->files[$key]) || $this->below($key) !== []) {
            return [$key];
        }

        [$root, $entries] = [rtrim($path->staticPart()->path(), '/'), []];

        foreach ($this->below($root) as $entry) {
            for (; strlen($entry) > (strlen($root) + 1) && !isset($entries[$entry]); $entry = dirname($entry)) {
                $entries[$entry] = $path->matches($path->at($entry));
            }
        }

        ksort($entries, SORT_STRING);

        return array_keys(array_filter($entries));
    }
}
