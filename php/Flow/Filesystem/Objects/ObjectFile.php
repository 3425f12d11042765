<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

use DateTimeImmutable;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\FileStatus;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Filter;
use Flow\Filesystem\Path\Glob;
use Flow\Filesystem\SourceStream;
use Generator;

/**
 * A filesystem's public methods for one path of an object store.
 *
 * @internal
 */
final readonly class ObjectFile
{
    private string $location;

    public function __construct(
        private ObjectStore $store,
        private Path $path,
    ) {
        $this->location = $store->client->top . $store->key($path->location());
    }

    public function create(): DestinationStream
    {
        return $this->store->create($this->location);
    }

    /** @return Generator<int, FileStatus> */
    public function list(Filter $filter): Generator
    {
        foreach ($this->matches() as $location => $object) {
            $time = $object === null ? null : new DateTimeImmutable('@' . intdiv($object->modified, 1000));
            $status = new FileStatus(
                Path::from(str_ends_with($location, ':/') ? "{$location}/" : $location, $this->path->options()),
                $object !== null,
                $object?->size,
                $time,
            );

            if ($filter->accept($status)) {
                yield $status;
            }
        }
    }

    /** A copy and a removal, of each object if this is a directory. */
    public function moveTo(self $to): bool
    {
        $sources = [];

        foreach ($this->objectsOf($this->location, $this->store->object($this->location)) as $location) {
            $sources[$to->location . substr($location, strlen($this->location))] = $location;
        }

        if ($this->store->identity() === $to->store->identity()) {
            $this->store->copyAll(array_diff_assoc($sources, array_combine($sources, $sources)));
            $this->store->removeAll(array_values(array_diff($sources, array_keys($sources))));

            return $sources !== [];
        }

        foreach ($sources as $destination => $source) {
            self::pour($this->store->open($source), $to->store->write($destination))->close();
        }

        $this->store->removeAll(array_values($sources));

        return $sources !== [];
    }

    public function read(): SourceStream
    {
        return $this->store->open($this->location);
    }

    public function remove(bool $recursive): bool
    {
        $locations = [];

        foreach ($this->matches() as $location => $object) {
            array_push($locations, ...$object === null && !$recursive ? [] : $this->objectsOf($location, $object));
        }

        $this->store->removeAll(array_values(array_unique($locations)));

        return $locations !== [];
    }

    /** @param 'wb'|'ab' $mode an object cannot grow, so an append writes it anew */
    public function write(string $mode): DestinationStream
    {
        [$stream, $listed] = [$this->store->write($this->location), $this->store->listed()];

        return $mode === 'ab' && $listed->object($this->location) !== null
            ? self::pour($listed->open($this->location), $stream)
            : $stream;
    }

    private static function pour(SourceStream $source, DestinationStream $destination): DestinationStream
    {
        foreach ($source->iterate(Downloads::PIECE_BYTES) as $piece) {
            $destination->append($piece);
        }

        return $destination;
    }

    /** @return array<string, ?StoredObject> in byte order, with null for a directory. A path that exists as written is no pattern */
    private function matches(): array
    {
        [$store, $root] = [$this->store->listed(), Glob::root($this->location)];

        if ($store->exists($this->location) || $root === $this->location) {
            return $store->exists($this->location) ? [$this->location => $store->object($this->location)] : [];
        }

        $pattern = substr($this->location, strlen($root));
        $depth = str_contains($pattern, '**') ? PHP_INT_MAX : substr_count($pattern, '/');
        $found = [];

        if ($depth > 1) {
            $store->inventory()->readTree($store->key($root));
        }

        for ($level = [$root]; $level !== [] && $depth > 0; $depth--) {
            [$directories, $level] = [$level, []];

            foreach ($directories as $directory) {
                [$files, $subdirectories] = $store->levels($directory)[$directory];
                array_push($level, ...array_map(
                    static fn(string $name): string => "{$directory}/{$name}",
                    $subdirectories,
                ));

                foreach ([...$files, ...$subdirectories] as $name) {
                    if (Glob::matches($pattern, substr("{$directory}/{$name}", strlen($root)))) {
                        $found["{$directory}/{$name}"] = $store->object("{$directory}/{$name}");
                    }
                }
            }
        }

        ksort($found, SORT_STRING);

        return $found;
    }

    /** @return list<string> the object itself, or all in the directory */
    private function objectsOf(string $location, ?StoredObject $object): array
    {
        return (
            $object === null
                ? array_map(
                    static fn(int|string $name): string => "{$location}/{$name}",
                    array_keys($this->store->objects($location)),
                )
                : [$location]
        );
    }
}
