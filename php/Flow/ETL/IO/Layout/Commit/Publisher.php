<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Commit;

use Closure;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\FileExistsException;
use Flow\Filesystem\Store\DirectoryStore;
use Flow\Filesystem\Store\Store;

/**
 * How finished files get their names: by a rename from the staging directory, or by an upload from a local one.
 *
 * @internal
 */
final class Publisher
{
    /** @var array<string, true> */
    private array $uploaded = [];

    /**
     * @param bool $hasDirectories false where a directory is only what the paths of its files start with
     * @param ?Closure(string, DestinationStream): void $upload sends a local file, and closes the stream
     */
    public function __construct(
        public readonly Store $store,
        public readonly bool $hasDirectories = true,
        public readonly ?Closure $upload = null,
        public readonly bool $canRename = true,
    ) {}

    /** Gives a file a name, unless that name is taken. */
    public function place(string $file, string $path): bool
    {
        if ($this->upload === null) {
            return $this->store instanceof DirectoryStore && $this->store->moveIfAbsent($file, $path);
        }

        try {
            ($this->upload)($file, $this->store->create($path));
        } catch (FileExistsException) {
            return false;
        }

        return $this->uploaded[$path] = true;
    }

    public function replace(string $file, string $path): void
    {
        $this->upload === null || isset($this->uploaded[$file])
            ? $this->store->move($file, $path)
            : ($this->upload)($file, $this->store->write($path));
    }
}
