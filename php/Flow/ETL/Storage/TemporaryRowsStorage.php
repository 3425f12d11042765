<?php

declare(strict_types=1);

namespace Flow\ETL\Storage;

use Flow\ETL\Foundation\OpenBasedir;
use Flow\ETL\Storage\Encoding\BatchCodec;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\LocalDisk;
use Flow\Filesystem\Store\NewDirectories;
use Flow\Filesystem\Store\Stores;
use Generator;

/**
 * Keeps every key in one temporary file, so that any number of them takes one descriptor. The file goes with the last key.
 *
 * @internal
 */
final class TemporaryRowsStorage implements RowsStorage
{
    private ?TemporaryFile $file = null;

    /** @var array<array-key, BatchCodec> */
    private array $codecs = [];

    /** @var array<array-key, list<int>> the offset and the length of each batch, in turn */
    private array $frames = [];

    /** @var array<array-key, int> */
    private array $counts = [];

    /**
     * @param string|Path|null $directory created if missing. The file must be private and local, so for null, or one
     *     that is not on the disk, it goes to the system's temporary directory
     */
    public function __construct(
        private readonly string|Path|null $directory = null,
        private readonly Filesystem $filesystem = new NativeLocalFilesystem(),
    ) {}

    public function append(string $key, Rows $rows): void
    {
        $frame = ($this->codecs[$key] ??= $this->codec($rows->schema()))->encode($rows);
        $this->file ??= new TemporaryFile($this->directory());
        $this->frames[$key][] = $this->file->size();
        $this->frames[$key][] = strlen($frame);
        $this->file->append($frame);
        $this->counts[$key] = ($this->counts[$key] ?? 0) + $rows->count();
    }

    public function close(string $key): void {}

    public function get(string $key): Generator
    {
        for ($index = 0; isset($this->frames[$key][$index]); $index += 2) {
            yield $this->codecs[$key]->decode(
                (string) $this->file?->read($this->frames[$key][$index], $this->frames[$key][$index + 1]),
                new PhpBackend(),
            );
        }
    }

    public function has(string $key): bool
    {
        return array_key_exists($key, $this->codecs);
    }

    public function remove(string $key): void
    {
        unset($this->codecs[$key], $this->frames[$key], $this->counts[$key]);

        if ($this->codecs === []) {
            $this->file = null;
        }
    }

    public function rows(string $key): Cardinality
    {
        return Cardinality::exact($this->counts[$key] ?? 0);
    }

    public function schema(string $key): ?Schema
    {
        return ($this->codecs[$key] ?? null)?->schema;
    }

    /** The keys of one step mostly have one schema. */
    private function codec(Schema $schema): BatchCodec
    {
        $last = end($this->codecs);

        return $last !== false && $last->schema === $schema ? $last : new BatchCodec($schema);
    }

    private function directory(): string
    {
        [$store, $path] = $this->directory === null
            ? [null, null]
            : Stores::locate($this->filesystem, Path::from($this->directory));
        $disk = new LocalDisk();
        $directory = Path::from($store instanceof Disk && $path !== null ? $path : sys_get_temp_dir())->path();
        OpenBasedir::check($directory);

        if (!$disk->isDirectory($directory)) {
            (new NewDirectories($disk))->create($directory);
        }

        return $directory;
    }
}
