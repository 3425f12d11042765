<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

use Closure;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\FileExistsException;
use Flow\Filesystem\Exception\InvalidArgumentException;
use Flow\Filesystem\Exception\MissingStoreException;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Address;
use Flow\Filesystem\Path\Glob;
use Flow\Filesystem\SourceStream;
use Flow\Filesystem\Store\Store;
use Flow\Filesystem\Stream\Handle;
use Flow\Filesystem\Stream\Sink;
use Flow\Native\Bucket;
use Flow\Native\Shape;

/**
 * A bucket of S3, Azure or Google Cloud Storage, through the extension. A directory is there while it has objects.
 *
 * Each step costs a round of requests, so there are steps for many objects at once, and listed() gives a copy that
 * remembers what it has seen.
 *
 * @internal
 */
final class ObjectStore implements Store
{
    /** The budget of what is no part of a run. */
    private const MEMORY_BYTES = 256 << 20;

    private ?Downloads $downloads = null;
    private ?Inventory $inventory = null;

    private function __construct(
        public readonly Client $client,
        private readonly string $bucket,
        private readonly ?int $partBytes,
    ) {}

    /** @param ?string $bucket null if the path starts with it */
    public static function of(
        Path $path,
        ?Settings $settings = null,
        ?string $bucket = null,
        ?int $partBytes = null,
    ): self {
        $protocol = $path->protocol();

        if (!class_exists(Bucket::class, false)) {
            throw new MissingStoreException($protocol);
        }

        $top = "{$protocol}:/";

        if ($bucket === null) {
            $bucket = explode('/', substr($path->location(), strlen($protocol) + 3))[0];
            $top .= "/{$bucket}";
        }

        if (preg_match('~^\$?[a-z0-9][\w.-]*$~iD', $bucket) !== 1) {
            throw new InvalidArgumentException(
                '"'
                . Address::shown($path->uri())
                . '" has no valid bucket. Its name has letters, digits, dots and dashes, and no pattern or credentials.',
            );
        }

        $settings ??= new Settings($protocol);
        $connection = $settings->connection($bucket);

        return new self(
            new Client($top, $connection),
            "{$settings->service} {$bucket} " . Settings::account($connection),
            $partBytes,
        );
    }

    /** @return !Shape::ObjectAddress by which the engine reads the version that was listed */
    public function address(string $path): array
    {
        return $this->client->address($this->name($path), $this->existing($path));
    }

    /** Spares a listed() copy the look for an object that never changes. */
    public function assume(string $path, int $size): void
    {
        $this->inventory()->assume($this->key($path), new StoredObject($size));
    }

    /**
     * @param list<string> $paths
     *
     * @return array<string, ?string> the bytes of each; null if it is not there
     */
    public function contents(array $paths): array
    {
        $start = fn(string $path): Request => $this->client->start('read', $this->name($path), [
            'content' => $this->name($path),
        ]);

        return array_combine($paths, array_map(
            static fn(Request $request): ?string => $request->bytesIfThere(),
            array_map($start, $paths),
        ));
    }

    /**
     * Copies within the store. S3 takes at most 5 GiB.
     *
     * @param array<string, string> $sources by the path that each is to replace
     * @param ?Closure(): mixed $tick
     */
    public function copyAll(array $sources, ?Closure $tick = null): void
    {
        [$requests, $failed] = [[], null];

        foreach ($sources as $to => $from) {
            $requests[] = $this->client->start('copy a file to', $this->name($to), ['copy' => [
                $this->name($from),
                $this->name($to),
            ]]);
        }

        // None is left under way, to take effect after the failure has been reported.
        foreach ($requests as $request) {
            try {
                $request->bytes($tick);
            } catch (RequestException $failure) {
                $failed ??= $failure;
            }
        }

        if ($failed !== null) {
            throw $failed;
        }
    }

    /** One create-only put. If its answer is lost, it finds out whether the object is its own. */
    public function create(string $path): DestinationStream
    {
        return $this->sink($path, 'create');
    }

    /**
     * Uploads to names that are free. On a failure it removes those that it has made.
     *
     * @param array<string, string> $files local paths, by the path that each is to get
     * @param ?Closure(): mixed $tick
     *
     * @return list<string> the paths that were taken
     */
    public function createAll(array $files, int $memoryBytes, ?Closure $tick = null): array
    {
        $paths = array_combine(array_map($this->key(...), array_keys($files)), array_keys($files));

        return array_map(
            static fn(string $key): string => $paths["/{$key}"],
            $this->send($files, 'create_all', $memoryBytes, $tick),
        );
    }

    public function exists(string $path): bool
    {
        return !str_ends_with($path, '/') && $this->object($path) !== null || $this->isDirectory($path);
    }

    /** @param list<string> $paths those that a listed() copy is about to open, in this order */
    public function expect(array $paths): void
    {
        $this->downloads?->expect(array_map($this->key(...), $paths));
    }

    public function fileNames(string $directory): array
    {
        return $this->inventory()->level($this->key($directory))[0];
    }

    public function identity(): string
    {
        return "{$this->client->top} {$this->bucket}";
    }

    public function inventory(): Inventory
    {
        return $this->inventory ?? new Inventory($this->client);
    }

    public function isDirectory(string $path): bool
    {
        return $this->inventory()->isDirectory($this->key($path));
    }

    /** As an inventory has it. */
    public function key(string $path): string
    {
        return rtrim((string) preg_replace('~//+~', '/', '/' . substr($path, strlen($this->client->top))), '/');
    }

    public function levels(string $directory): array
    {
        return [$directory => $this->inventory()->level($this->key($directory))];
    }

    /** A copy that asks for nothing twice, and reads each object as it first saw it. It does not see later changes. */
    public function listed(int $memoryBytes = self::MEMORY_BYTES): self
    {
        $copy = clone $this;
        $copy->inventory = new Inventory($this->client);
        $copy->downloads = new Downloads($this->client, $memoryBytes);

        return $copy;
    }

    public function move(string $from, string $to): void
    {
        if ($this->key($from) !== $this->key($to)) {
            $this->copyAll([$to => $from]);
            $this->remove($from);
        }
    }

    public function names(string $directory): array
    {
        return array_merge(...$this->inventory()->level($this->key($directory)));
    }

    public function object(string $path): ?StoredObject
    {
        return $this->inventory()->object($this->key($path));
    }

    /**
     * @param string $after only the names that sort after this one
     *
     * @return array<array-key, StoredObject> all below a directory, by their names from there down, in byte order
     */
    public function objects(string $directory, string $after = ''): array
    {
        $prefix = "{$this->key($directory)}/";
        $request = Page::request(
            $this->client,
            $prefix,
            false,
            after: $after === '' ? null : substr($prefix . $after, 1),
        );
        $objects = [];

        foreach (Page::of($request)->objects as $key => $object) {
            $objects[substr($key, strlen($prefix))] = $object;
        }

        ksort($objects, SORT_STRING);

        return $objects;
    }

    public function open(string $path): SourceStream
    {
        [$key, $object] = [$this->key($path), $this->existing($path)];
        $downloads = $this->downloads ?? new Downloads($this->client, self::MEMORY_BYTES);
        $downloads->open($key, $this->inventory()->object(...));

        return new ObjectSource(Path::from($path), $key, $object, $downloads);
    }

    /** Equal for one object, whatever protocol leads to it. */
    public function place(string $path): string
    {
        return $this->bucket . $this->key($path);
    }

    public function remove(string $path): void
    {
        $this->removeAll([$path]);
    }

    /** @param list<string> $paths */
    public function removeAll(array $paths): void
    {
        if ($paths !== []) {
            $shown = count($paths) === 1
                ? $this->name($paths[0])
                : ltrim(Inventory::parent($this->key($paths[0])) . '/', '/');
            $this->client->start('remove', $shown, ['remove' => array_map($this->name(...), $paths)])->bytes();
        }
    }

    public function removeDirectory(string $path): bool
    {
        return false;
    }

    public function size(string $path): ?int
    {
        return $this->object($path)?->size;
    }

    /**
     * Has a listed() copy fetch in one round what finding the files of a path starts with.
     *
     * @param list<string> $others subdirectories that matter although the path does not match them
     */
    public function survey(string $path, array $others): void
    {
        $root = Glob::root($path);
        [$key, $rest] = [$this->key($root), ltrim(substr($path, strlen($root)), '/')];
        // A file that was appended has more before its extension, and a partition's other files may matter to a commit.
        $start = str_contains(basename($key), '=') ? '' : substr($rest, 0, strcspn($rest, '*?[{./'));

        match (true) {
            $root === $path => $this->inventory?->readName($key),
            str_starts_with($rest, '**') => $this->inventory?->readTree($key),
            default => $this->inventory?->readStart(
                $key,
                str_ends_with($start, '=') ? '' : $start,
                $others,
                str_contains($rest, '/'),
            ),
        };
    }

    /**
     * @param array<string, string> $files local paths, by the path that each is to get or replace
     * @param ?Closure(): mixed $tick
     */
    public function upload(array $files, int $memoryBytes, ?Closure $tick = null): void
    {
        $this->send($files, 'replace', $memoryBytes, $tick);
    }

    /** The object is replaced in one step, at close(). */
    public function write(string $path): DestinationStream
    {
        return $this->sink($path, 'replace');
    }

    private function existing(string $path): StoredObject
    {
        return $this->object($path) ?? throw RuntimeException::cannot('read', $path, 'there is no such object');
    }

    private function name(string $path): string
    {
        return substr($this->key($path), 1);
    }

    /**
     * @param array<string, string> $files
     * @param 'replace'|'create'|'create_all' $mode
     * @param ?Closure(): mixed $tick
     *
     * @return list<string> the keys that were taken
     */
    private function send(array $files, string $mode, int $memoryBytes, ?Closure $tick = null): array
    {
        $pairs = array_map(
            fn(string $path, string $file): array => [$this->name($path), base64_encode($file)],
            array_keys($files),
            $files,
        );

        if ($pairs === []) {
            return [];
        }

        $request = $this->client->start('write', $pairs[0][0], ['upload' => [
            'files' => $pairs,
            'mode' => $mode,
            'memory_bytes' => $memoryBytes >> 2,
            'part_bytes' => $this->partBytes,
        ]]);

        try {
            /** @var list<string> */
            return json_decode($request->bytes($tick), true, flags: JSON_THROW_ON_ERROR);
        } finally {
            $request->cancel();
        }
    }

    /** @param 'replace'|'create' $mode */
    private function sink(string $path, string $mode): Sink
    {
        $spool = Handle::temporary();

        return new Sink(Path::from($path), $spool->write(...), function () use ($path, $mode, $spool): void {
            $spool->flush();

            if ($this->send([$path => $spool->path()], $mode, self::MEMORY_BYTES) !== []) {
                throw new FileExistsException(Path::from($path));
            }
        });
    }
}
