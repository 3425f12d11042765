<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

use Closure;
use Exception;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\FileExistsException;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\FileStatus;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Address;
use Flow\Filesystem\SourceStream;
use Flow\Filesystem\Stream\Sink;
use Generator;

/**
 * Any filesystem, through its public methods alone. An object store lists no directories, so they are told from the
 * paths of the files.
 *
 * @internal
 */
final readonly class FilesystemStore implements Store
{
    /** @param Path $origin gives its protocol and options to every path */
    public function __construct(
        private Filesystem $filesystem,
        private Path $origin,
    ) {}

    /**
     * Whatever a filesystem's own client throws becomes the exception that callers expect.
     *
     * @template T
     *
     * @param Closure(): T $operation
     *
     * @return T
     */
    public static function attempt(string $action, string $path, Closure $operation): mixed
    {
        try {
            return $operation();
        } catch (FileExistsException $taken) {
            throw $taken;
        } catch (Exception $failure) {
            $reason = rtrim(Address::shown($failure->getMessage()), '.');

            throw RuntimeException::cannot($action, Address::shown($path), $reason, $failure);
        }
    }

    public function create(string $path): DestinationStream
    {
        return $this->sink($path, $this->filesystem->create(...));
    }

    /** A directory with no file in it does not count, since a write that failed may have left it. */
    public function exists(string $path): bool
    {
        return $this->status($path)?->isFile() === true || $this->holdsFiles($path);
    }

    public function fileNames(string $directory): array
    {
        return $this->tree($directory, '*')[$directory][0];
    }

    public function identity(): string
    {
        $configuration = $this->filesystem->normalize();

        return $configuration === null
            ? (string) spl_object_id($this->filesystem)
            : hash(
                'sha256',
                $this->filesystem::class . (string) json_encode($configuration, JSON_PARTIAL_OUTPUT_ON_ERROR),
            );
    }

    public function isDirectory(string $path): bool
    {
        return $this->status($path)?->isDirectory() ?? $this->holdsFiles($path);
    }

    public function levels(string $directory): array
    {
        return $this->tree($directory, '*', '**/*');
    }

    public function move(string $from, string $to): void
    {
        if (!self::attempt('move a file to', $to, fn(): bool => $this->filesystem->mv(
            $this->path($from),
            $this->path($to),
        ))) {
            throw RuntimeException::cannot('move a file to', Address::shown($to), 'the filesystem refused');
        }
    }

    public function names(string $directory): array
    {
        return array_merge(...$this->levels($directory)[$directory]);
    }

    public function open(string $path): SourceStream
    {
        return self::attempt('read', $path, fn(): SourceStream => $this->filesystem->readFrom($this->path($path)));
    }

    public function remove(string $path): void
    {
        $isRemoved = self::attempt('remove', $path, fn(): bool => $this->filesystem->rm($this->path($path), false));

        if (!$isRemoved && $this->status($path) !== null) {
            throw RuntimeException::cannot('remove', Address::shown($path), 'the filesystem refused');
        }
    }

    public function removeDirectory(string $path): bool
    {
        try {
            return (
                $this->status($path)?->isDirectory() === true
                && !$this->holdsFiles($path)
                && $this->filesystem->rm($this->path($path), false)
            );
        } catch (Exception) {
            return false;
        }
    }

    public function size(string $path): ?int
    {
        $status = $this->status($path);

        return $status?->isFile() === true ? $status->size ?? 0 : null;
    }

    public function write(string $path): DestinationStream
    {
        return $this->sink($path, $this->filesystem->writeTo(...));
    }

    /** @return Generator<int, string> the paths of the files that match, from the directory down */
    private function filesBelow(string $directory, string ...$globs): Generator
    {
        $start = rtrim($this->path($directory)->path(), '/') . '/';

        foreach ($globs as $glob) {
            // Not every filesystem can escape a wildcard in the directory's own name, but each has one to match it.
            $pattern = $this->origin->at(strtr($start, '*[]{}', '?????') . $glob);

            foreach ($this->filesystem->list($pattern) as $status) {
                if ($status->isFile() && str_starts_with($status->path->path(), $start)) {
                    yield substr($status->path->path(), strlen($start));
                }
            }
        }
    }

    private function holdsFiles(string $directory): bool
    {
        return self::attempt('list the directory', $directory, fn(): bool => $this->filesBelow(
            $directory,
            '*',
            '**/*',
        )->valid());
    }

    private function path(string $location): Path
    {
        return $this->origin->at(rtrim(Path::from("{$location}/")->path(), '/'));
    }

    /** @param Closure(Path): DestinationStream $open */
    private function sink(string $path, Closure $open): Sink
    {
        $stream = self::attempt('write', $path, fn(): DestinationStream => $open($this->path($path)));

        return new Sink(
            $this->path($path),
            static fn(string $data): mixed => self::attempt('write', $path, static fn(): mixed => $stream->append(
                $data,
            )),
            static fn(): mixed => self::attempt('write', $path, $stream->close(...)),
        );
    }

    /** A filesystem answers for a name with a wildcard in it with whatever matches first. */
    private function status(string $path): ?FileStatus
    {
        $asked = $this->path($path);
        $status = self::attempt('look for', $path, fn(): ?FileStatus => $this->filesystem->status($asked));

        return $asked->isPattern() && $status?->path->path() !== $asked->path() ? null : $status;
    }

    /** @return array<string, array{list<string>, list<string>}> */
    private function tree(string $directory, string ...$globs): array
    {
        $files = self::attempt('list the directory', $directory, fn(): array => iterator_to_array(
            $this->filesBelow($directory, ...$globs),
            false,
        ));
        [$levels, $seen] = [[$directory => [[], []]], []];

        foreach (array_unique($files) as $file) {
            [$parent, $names] = [$directory, explode('/', $file)];
            $name = array_pop($names);

            foreach ($names as $child) {
                if (!isset($seen["{$parent}/{$child}"])) {
                    $seen["{$parent}/{$child}"] = true;
                    $levels[$parent][1][] = $child;
                    $levels["{$parent}/{$child}"] = [[], []];
                }

                $parent .= "/{$child}";
            }

            // Some object stores list an empty key that ends in a slash as a file.
            if ($name !== '') {
                $levels[$parent][0][] = $name;
            }
        }

        /** @var array<string, array{list<string>, list<string>}> */
        return $levels;
    }
}
