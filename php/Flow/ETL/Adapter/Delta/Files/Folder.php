<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Files;

use Closure;
use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\Filesystem\Exception\FileExistsException;
use Flow\Filesystem\Exception\RuntimeException as StoreException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Address;
use Flow\Filesystem\Store\Attributes;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\NewDirectories;
use Flow\Filesystem\Store\Store;
use Flow\Filesystem\Store\WrapperStore;
use Generator;

/**
 * The folder of a table, in any store. Names are relative to it.
 *
 * @internal
 */
final class Folder
{
    /** @var array<string, true> the folders whose store has refused to create a file twice */
    private static array $probed = [];

    public readonly string $root;

    public readonly Store $store;

    /** For messages. */
    public readonly string $uri;

    /** @var array<string, int> those that the latest listing has shown */
    private array $sizes = [];

    public function __construct(
        public readonly string|Path $path,
        public readonly Filesystem $filesystem = new NativeLocalFilesystem(),
    ) {
        $endpoint = new Endpoint($path, $filesystem);
        $this->store = $endpoint->store;
        $this->root = rtrim($endpoint->path->location(), '/');
        $this->uri = Address::shown($endpoint->path->uri());
    }

    /**
     * @param list<string> $names
     *
     * @return Generator<string, ?string> null for a file that is not there
     */
    public function contents(array $names): Generator
    {
        foreach (array_chunk($names, 32) as $portion) {
            $fetched = $this->store instanceof ObjectStore
                ? $this->store->contents(array_map($this->path(...), $portion))
                : null;

            foreach ($portion as $name) {
                $path = $this->path($name);

                yield $name => match (true) {
                    $fetched !== null => $fetched[$path],
                    $this->store->exists($path) => $this->store->open($path)->content(),
                    default => null,
                };
            }
        }
    }

    public function content(string $name): ?string
    {
        return $this->contents([$name])->current();
    }

    /** The file appears whole or not at all. False if the name is taken. */
    public function create(string $name, string $bytes): bool
    {
        [$path, $store] = [$this->path($name), $this->store];
        $lock = null;

        if ($store instanceof Disk) {
            $directories = new NewDirectories($store);
            $directories->create(dirname($path));
            $store->sync($directories->parents(''));

            // Without hard links, a disk looks whether the name is free and then renames. The lock makes that one step.
            while (($lock = $store->lock(dirname($path))) === false && $store->isDirectory(dirname($path))) {
                usleep(1000);
            }
        }

        try {
            $store->create($path)->append($bytes)->close();
        } catch (FileExistsException) {
            return false;
        } finally {
            unset($lock);
        }

        if ($store instanceof Disk) {
            $store->sync([dirname($path)]);
        }

        return true;
    }

    /** Equal for the ways to name one folder. */
    public function identity(): string
    {
        return match (true) {
            $this->store instanceof Disk => $this->store->realPath($this->root) ?? $this->root,
            $this->store instanceof ObjectStore => $this->store->place($this->root),
            default => $this->root,
        };
    }

    /** @return ?int in milliseconds */
    public function modified(string $name): ?int
    {
        if ($this->store instanceof ObjectStore) {
            return ($this->store->objects(dirname($this->path($name)))[basename($name)] ?? null)?->modified;
        }

        $seconds = $this->store instanceof Disk
            ? Attributes::of($this->path($name))['mtime'] ?? null
            : $this->filesystem->status(Path::from($this->path($name)))?->lastModifiedAt?->getTimestamp();

        return $seconds === null ? null : $seconds * 1000;
    }

    /** The name that a URI of the log stands for; null if that is outside the folder. */
    public function nameOf(string $uri): ?string
    {
        $name = rawurldecode($uri);

        if (preg_match('~^(?:[a-z][a-z0-9+.-]*:)?/~i', $uri) === 1) {
            $name = (string) preg_replace(['~^file:/+~i', '~^s3[an]:~'], ['/', 's3:'], $name);
            $name = str_starts_with($name, "{$this->root}/") ? substr($name, strlen($this->root) + 1) : '';
        }

        return str_contains($name, "\0") || array_intersect(explode('/', $name), ['', '.', '..']) !== [] ? null : $name;
    }

    /** @return list<string> the files of a directory whose names come after this one, in any order */
    public function names(string $directory, string $after = ''): array
    {
        if (!$this->store instanceof ObjectStore) {
            return array_values(array_filter(
                $this->store->fileNames($this->path($directory)),
                static fn(string $name): bool => strcmp($name, $after) > 0,
            ));
        }

        [$names, $this->sizes] = [[], []];

        foreach ($this->store->objects($this->path($directory), $after) as $name => $object) {
            $names[] = (string) $name;
            $this->sizes["{$directory}/{$name}"] = $object->size;
        }

        return $names;
    }

    public function path(string $name): string
    {
        return "{$this->root}/{$name}";
    }

    /** @param list<string> $names */
    public function remove(array $names): void
    {
        $paths = array_map($this->path(...), $names);
        $this->store instanceof ObjectStore
            ? $this->store->removeAll($paths)
            : array_map($this->store->remove(...), $paths);
    }

    /** @param list<string> $names of files that no reader sees, so any that stay are for vacuum() */
    public function removeIfAllowed(array $names): void
    {
        try {
            $this->remove($names);
        } catch (StoreException) {
            return;
        }
    }

    /** No reader sees a part of the new file. */
    public function replace(string $name, string $bytes): void
    {
        $path = $this->path($name);
        $draft = $this->store instanceof Disk ? dirname($path) . '/.flow-new-' . bin2hex(random_bytes(8)) : $path;
        $this->store->write($draft)->append($bytes)->close();

        if ($draft !== $path) {
            $this->store->move($draft, $path);
        }
    }

    /** Two writers would otherwise both take a version for theirs, and the rows of one would be lost. */
    public function requireCreateOnly(): void
    {
        $key = "{$this->store->identity()} {$this->root}";

        if ($this->store instanceof Disk || isset(self::$probed[$key])) {
            return;
        }

        if ($this->store instanceof WrapperStore) {
            throw TableException::unsupported(
                'write to',
                $this->uri,
                'a stream wrapper cannot create a file only if it is absent, as a commit must. Pass a filesystem, such as aws_s3_filesystem()',
            );
        }

        $name = '.flow-new-' . bin2hex(random_bytes(8));
        $overwrites = $this->create($name, 'first') && $this->create($name, 'second');
        $this->removeIfAllowed([$name]);

        if ($overwrites) {
            throw TableException::unsupported(
                'write to',
                $this->uri,
                'its store ignores create-only puts, so one commit could overwrite another. Use a store that honours If-None-Match',
            );
        }

        self::$probed[$key] = true;
    }

    /** As nameOf(). A log is not trusted to name other files that this process can read. */
    public function resolve(string $uri): string
    {
        return (
            $this->nameOf($uri) ?? throw TableException::unsupported(
                'read',
                $this->uri,
                'it names the file "'
                . Address::shown($uri)
                . '" outside its folder, as a shallow clone does. Make a deep clone',
            )
        );
    }

    public function size(string $name): ?int
    {
        return $this->sizes[$name] ?? $this->store->size($this->path($name));
    }

    /** @return Generator<string, Closure(): ?int> all files at any depth, with their times. Links to directories are not followed */
    public function tree(string $below = ''): Generator
    {
        $store = $this->store;

        if ($store instanceof ObjectStore) {
            foreach ($store->objects($this->root) as $name => $object) {
                yield (string) $name => static fn(): int => $object->modified;
            }

            return;
        }

        $directory = rtrim($this->path($below), '/');
        [$files, $directories] = $store->levels($directory)[$directory];

        foreach ($files as $name) {
            yield $below . $name => fn(): ?int => $this->modified($below . $name);
        }

        foreach ($directories as $name) {
            if (!$store instanceof Disk || !$store->isLink("{$directory}/{$name}")) {
                yield from $this->tree("{$below}{$name}/");
            }
        }
    }

    /** @param array<string, string> $files local paths, by the names that they get */
    public function upload(array $files, Resources $resources, Progress $progress): void
    {
        $files = array_combine(array_map($this->path(...), array_keys($files)), $files);

        if ($this->store instanceof ObjectStore) {
            $this->store->upload($files, $resources->memoryBytes, $progress->tick(...));

            return;
        }

        foreach ($files as $path => $local) {
            $destination = $this->store->write($path);

            foreach ((new Endpoint($local))->blocks() as $block) {
                $destination->append($block);
                $progress->tick();
            }

            $destination->close();
        }
    }
}
