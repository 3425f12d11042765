<?php

declare(strict_types=1);

namespace Flow\ETL\Storage;

use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Foundation\OpenBasedir;
use Flow\ETL\Storage\Encoding\BatchCodec;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\LocalDisk;
use Flow\Filesystem\Store\NewDirectories;
use Flow\Filesystem\Store\Stores;
use Generator;

/** Keeps batches in private temporary files, which last no longer than this object. */
final class FilesystemRowsStorage implements RowsStorage
{
    /** @var array<array-key, array{BatchCodec, TemporaryFile}> */
    private array $entries = [];

    /**
     * @param string|Path|null $directory created if missing. The files must be private and local, so for null, or one
     *     that is not on the disk, they go to the system's temporary directory
     */
    public function __construct(
        private readonly string|Path|null $directory = null,
        private readonly Filesystem $filesystem = new NativeLocalFilesystem(),
    ) {}

    public function append(string $id, Rows $rows): void
    {
        $this->entries[$id] ??= [new BatchCodec($rows->schema()), new TemporaryFile($this->directory())];
        [$codec, $file] = $this->entries[$id];

        if (!$codec->schema->isSame($rows->schema())) {
            throw SchemaMismatchException::differentSchemas($codec->schema->toString(), $rows->schema()->toString());
        }

        $file->append($codec->encode($rows));
    }

    public function has(string $id): bool
    {
        return array_key_exists($id, $this->entries);
    }

    public function read(string $id, Backend $backend): Generator
    {
        $entry = $this->entries[$id] ?? null;

        if ($entry === null) {
            return;
        }

        [$codec, $file] = $entry;

        foreach ($file->frames() as $frame) {
            yield $codec->decode($frame, $backend);
        }
    }

    public function delete(string $id): void
    {
        unset($this->entries[$id]);
    }

    /**
     * Creates the directory if it is missing.
     *
     * @internal
     */
    public function directory(): string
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
