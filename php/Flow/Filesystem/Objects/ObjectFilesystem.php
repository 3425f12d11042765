<?php

declare(strict_types=1);

namespace Flow\Filesystem\Objects;

use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\FileStatus;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Mount;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Filter;
use Flow\Filesystem\Path\Filter\KeepAll;
use Flow\Filesystem\SourceStream;
use Flow\Filesystem\Store\StoreProvider;
use Flow\Filesystem\Store\Stores;
use Generator;

/** An account of S3, Azure or Google Cloud Storage, or one bucket in it. Needs the extension. */
final readonly class ObjectFilesystem implements Filesystem, StoreProvider
{
    /**
     * @internal
     *
     * @param ?string $bucket null if each path starts with one
     */
    public function __construct(
        private Settings $settings,
        private Mount $mount,
        private ?string $bucket = null,
        private ?int $partBytes = null,
    ) {}

    public static function fromArray(array $configuration): static
    {
        return new self(
            new Settings(
                (string) ($configuration['service'] ?? ''),
                is_array($configuration['settings'] ?? null) ? $configuration['settings'] : [],
            ),
            new Mount((string) ($configuration['protocol'] ?? '')),
            isset($configuration['bucket']) ? (string) $configuration['bucket'] : null,
            isset($configuration['part_bytes']) ? (int) $configuration['part_bytes'] : null,
        );
    }

    /** An object cannot grow, so this writes it anew. Of two that append at once, one is lost. */
    public function appendTo(Path $path): DestinationStream
    {
        return $this->file($path)->write('ab');
    }

    public function create(Path $path): DestinationStream
    {
        return $this->file($path)->create();
    }

    public function getSystemTmpDir(): Path
    {
        return Path::from($this->bucket === null ? sys_get_temp_dir() : "{$this->mount->protocol}://.flow-tmp");
    }

    /** @return Generator<int, FileStatus> */
    public function list(Path $path, Filter $pathFilter = new KeepAll()): Generator
    {
        return $this->file($path)->list($pathFilter);
    }

    /**
     * @internal
     *
     * @return array{ObjectStore, Path}
     */
    public function locate(Path $path): array
    {
        return [ObjectStore::of($path, $this->settings, $this->bucket, $this->partBytes), $path];
    }

    public function mount(): Mount
    {
        return $this->mount;
    }

    public function mv(Path $from, Path $to): bool
    {
        return $this->file($from)->moveTo($this->file($to));
    }

    /** @return ?array<string, mixed> null if it was given credentials */
    public function normalize(): ?array
    {
        $settings = $this->settings->withoutSecrets();

        return (
            $settings === null
                ? null
                : [
                    'service' => $this->settings->service,
                    'settings' => $settings,
                    'protocol' => $this->mount->protocol,
                    'bucket' => $this->bucket,
                    'part_bytes' => $this->partBytes,
                ]
        );
    }

    public function readFrom(Path $path): SourceStream
    {
        return $this->file($path)->read();
    }

    public function rm(Path $path, bool $recursive = true): bool
    {
        return $this->file($path)->remove($recursive);
    }

    public function status(Path $path): ?FileStatus
    {
        return $this->list($path)->current();
    }

    public function supports(Path $path): bool
    {
        return $this->mount->supports($path);
    }

    public function writeTo(Path $path): DestinationStream
    {
        return $this->file($path)->write('wb');
    }

    private function file(Path $path): ObjectFile
    {
        Stores::assertSupports($this, $path);

        return new ObjectFile(...$this->locate($path));
    }
}
