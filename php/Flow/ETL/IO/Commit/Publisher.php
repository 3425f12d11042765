<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Commit;

use Closure;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Filesystem;

/**
 * How finished files get their names: by a rename or, behind a stream wrapper that cannot rename, by an upload.
 *
 * @internal
 */
final class Publisher
{
    public readonly bool $canRename;

    /**
     * @param bool $hasDirectories false for an object store, where a directory is only what its keys start with
     * @param ?Closure(string, string): void $upload takes a local file to its name
     */
    public function __construct(
        public readonly Filesystem $filesystem,
        public readonly bool $hasDirectories = true,
        private readonly ?Closure $upload = null,
    ) {
        $this->canRename = $upload === null;
    }

    public function exists(string $path): bool
    {
        return $this->filesystem->exists(self::stored($path));
    }

    /** @return list<string> none where a wrapper has no way to list */
    public function names(string $directory): array
    {
        try {
            return array_values(array_diff($this->filesystem->names(self::stored($directory)), ['']));
        } catch (RuntimeException $failure) {
            return str_contains($failure->getMessage(), 'call failed') ? [] : throw $failure;
        }
    }

    /** Gives a file a name, unless that name is taken. */
    public function place(string $file, string $path): bool
    {
        if ($this->upload === null) {
            return $this->filesystem->moveIfAbsent($file, $path);
        }

        $isFree = !$this->exists($path);

        if ($isFree) {
            $this->replace($file, $path);
        }

        return $isFree;
    }

    public function remove(string $path): void
    {
        $this->filesystem->remove(self::stored($path));
    }

    public function replace(string $file, string $path): void
    {
        $this->upload === null ? $this->filesystem->move($file, $path) : ($this->upload)($file, $path);
    }

    /** PHP's compressing wrappers know nothing of the files beneath them. */
    private static function stored(string $path): string
    {
        return (string) preg_replace('~^compress\.\w+://~', '', $path);
    }
}
