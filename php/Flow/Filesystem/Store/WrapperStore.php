<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

use Exception;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Exception\FileExistsException;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Path;
use Flow\Filesystem\Stream\Handle;
use Flow\Filesystem\Stream\Sink;

/**
 * PHP's stream wrappers, each as far as it goes. Many can only open a file.
 *
 * @internal
 */
final class WrapperStore extends PhpFiles
{
    /** Unlike names(), it tells a directory that is missing from one that is empty. */
    public function canList(string $directory): bool
    {
        return $this->scan($directory) !== false;
    }

    /** The file is gathered locally, and sent in one pass if its name is free. */
    public function create(string $path): DestinationStream
    {
        $spool = Handle::temporary();

        return new Sink(Path::from($path), $spool->write(...), function () use ($path, $spool): void {
            if ($this->exists($path)) {
                throw new FileExistsException(Path::from($path));
            }

            $spool->flush();
            $this->write($path)->fromResource(fopen($spool->path(), 'rb'))->close();
        });
    }

    public function exists(string $path): bool
    {
        return parent::exists(self::stored($path));
    }

    public function names(string $directory): array
    {
        return parent::names(self::stored($directory));
    }

    public function remove(string $path): void
    {
        parent::remove(self::stored($path));
    }

    protected function scan(string $directory): array|false
    {
        // The AWS SDK lists as it goes, and throws at the store's refusal. scandir() would then never return.
        try {
            return $this->warnings->during(static function () use ($directory): array|false {
                $handle = opendir("{$directory}/");

                if ($handle === false) {
                    return false;
                }

                $names = [];

                while (($name = readdir($handle)) !== false) {
                    $names[] = $name;
                }

                return $names;
            });
        } catch (Exception $failure) {
            throw RuntimeException::cannot(
                'list the directory',
                $directory,
                rtrim($failure->getMessage(), '.'),
                $failure,
            );
        }
    }

    /** PHP's compressing wrappers know nothing of the files beneath them. */
    private static function stored(string $path): string
    {
        return (string) preg_replace('~^compress\.\w+://~', '', $path);
    }
}
