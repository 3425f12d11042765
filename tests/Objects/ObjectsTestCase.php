<?php

declare(strict_types=1);

namespace Flow\Tests\Objects;

use Closure;
use Flow\ETL\API\DataFrame;
use Flow\Filesystem\FileStatus;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Path\Filter\OnlyFiles;
use Flow\Tests\Support\DatasetTestCase;
use Flow\Tests\Support\Objects\Azurite;
use Flow\Tests\Support\Objects\Minio;
use Flow\Tests\Support\Objects\Proxy;
use Flow\Tests\Support\Objects\Server;

use function Flow\ETL\Adapter\CSV\from_csv;
use function Flow\ETL\Adapter\Parquet\from_parquet;
use function Flow\Filesystem\DSL\path;

/** For tests on a server: `filesystem` goes through a proxy, and `direct` around it. */
abstract class ObjectsTestCase extends DatasetTestCase
{
    protected Filesystem $direct;
    protected Filesystem $filesystem;
    protected ?Proxy $proxy = null;
    protected string $root;
    protected Server $server;

    protected function tearDown(): void
    {
        $this->proxy = null;
        parent::tearDown();
    }

    public static function servers(): iterable
    {
        return ['minio' => ['minio'], 'azurite' => ['azurite']];
    }

    protected function on(string $server = 'minio', array $settings = []): void
    {
        $this->server = $server === 'minio' ? Minio::shared() : Azurite::shared();
        [$this->proxy, $this->root] = [new Proxy($this->server), $this->server->place()];
        [$this->filesystem, $this->direct] = [
            $this->server->filesystem($this->proxy, $settings),
            $this->server->filesystem(),
        ];
    }

    protected function put(string $name, string $bytes): void
    {
        $this->direct->writeTo(path("{$this->root}/{$name}"))->append($bytes)->close();
    }

    protected function content(string $name): string
    {
        return $this->direct->readFrom(path("{$this->root}/{$name}"))->content();
    }

    /** @return list<string> all below the root, hidden ones included */
    protected function keys(): array
    {
        return array_map(
            fn(FileStatus $file): string => preg_replace(
                '~\b[0-9a-f]{16}\b~',
                'RUN',
                substr($file->path->uri(), strlen($this->root) + 1),
            ),
            iterator_to_array($this->direct->list(path("{$this->root}/**/*"), new OnlyFiles()), false),
        );
    }

    protected function csv(string $name = ''): DataFrame
    {
        return self::flow()->read(from_csv("{$this->root}/{$name}", filesystem: $this->filesystem));
    }

    protected function parquet(string $name = ''): DataFrame
    {
        return self::flow()->read(from_parquet("{$this->root}/{$name}", filesystem: $this->filesystem));
    }

    /** @return list<string> the uploads below the root that MinIO has begun, and neither completed nor aborted */
    protected function openUploads(string $name): array
    {
        [$status, $body] = Minio::shared()->request('GET', '/lake?uploads=');
        self::assertSame('200', $status, $body);

        return array_values(preg_grep('~' . basename($this->root) . "/{$name}~", explode('<Upload>', $body)));
    }

    protected static function await(Closure $condition): void
    {
        for ($deadline = time() + 60; !$condition(); usleep(5000)) {
            if (time() > $deadline) {
                self::fail('What the test waits for has not happened.');
            }
        }
    }

    /** Text that no codec makes much smaller. */
    protected static function noise(int $id, int $bytes = 128): string
    {
        return substr(
            implode('', array_map(
                static fn(int $part): string => hash('sha512', "{$id} {$part}"),
                range(0, intdiv($bytes - 1, 128)),
            )),
            0,
            $bytes,
        );
    }
}
