<?php

declare(strict_types=1);

namespace Flow\Tests\Filesystem;

use Flow\Filesystem\FileStatus;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Filter\OnlyFiles;
use Flow\Tests\Streams\S3Wrapper;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\ForwardingFilesystem;
use Flow\Tests\Writing\FolderWrapper;

use function Flow\Filesystem\DSL\memory_filesystem;
use function Flow\Filesystem\DSL\native_local_filesystem;
use function Flow\Filesystem\DSL\path;

/** For tests that run on every store. A new store is one more name in STORES and one more arm in on(). */
abstract class StoreTestCase extends DatasetTestCase
{
    protected const STORES = [
        'disk',
        'memory',
        'class with keys',
        'class with folders',
        'folder wrapper',
        's3 wrapper',
    ];

    protected Filesystem $filesystem;

    protected string $root;

    protected function setUp(): void
    {
        [S3Wrapper::$objects, S3Wrapper::$types, S3Wrapper::$requests, S3Wrapper::$denies] = [[], [], [], '~^$~'];
        FolderWrapper::$root = $this->path();
        stream_wrapper_register('folder', FolderWrapper::class);
        stream_wrapper_register('s3', S3Wrapper::class);
    }

    protected function tearDown(): void
    {
        stream_wrapper_unregister('folder');
        stream_wrapper_unregister('s3');
        parent::tearDown();
    }

    public static function stores(): iterable
    {
        foreach (static::STORES as $store) {
            yield $store => [$store];
        }
    }

    protected function place(string $name): Path
    {
        return path("{$this->root}/{$name}");
    }

    /** @return list<string> the files that match, hidden ones included, from the root down */
    protected function files(string $pattern = '**/*'): array
    {
        return array_map(
            fn(FileStatus $file): string => preg_replace(
                '~-[0-9a-f]{16}(?=\.)~',
                '-RUN',
                substr($file->path->path(), strlen(path($this->root)->path()) + 1),
            ),
            iterator_to_array($this->filesystem->list($this->place($pattern), new OnlyFiles()), false),
        );
    }

    protected function on(string $store): Filesystem
    {
        mkdir($this->path('root'));
        [$this->filesystem, $this->root] = match ($store) {
            'disk' => [native_local_filesystem(), $this->path('root')],
            'memory' => [memory_filesystem(), 'memory://root'],
            'class with keys' => [new KeyValueFilesystem(), 'kv://root'],
            'class with folders' => [new ForwardingFilesystem(), $this->path('root')],
            'folder wrapper' => [native_local_filesystem(), 'folder://root'],
            's3 wrapper' => [native_local_filesystem(), 's3://lake/root'],
        };

        return $this->filesystem;
    }

    protected function put(string $name, string $bytes): void
    {
        $this->filesystem->writeTo($this->place($name))->append($bytes)->close();
    }

    protected function content(string $name): string
    {
        return $this->filesystem->readFrom($this->place($name))->content();
    }
}
