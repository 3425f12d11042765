<?php

declare(strict_types=1);

namespace Flow\Filesystem;

use Flow\Filesystem\Exception\InvalidArgumentException;

/** Filesystems by protocol. */
final class FilesystemTable
{
    /** @var array<string, Filesystem> */
    private array $mounted = [];

    public function __construct(Filesystem ...$filesystems)
    {
        array_map($this->mount(...), $filesystems);
    }

    /** @return list<Filesystem> */
    public function filesystems(): array
    {
        return array_values($this->mounted);
    }

    public function for(Path|string $protocol): Filesystem
    {
        $name = is_string($protocol) ? $protocol : $protocol->protocol();
        $local = $this->mounted['file'] ?? null;

        // The local filesystem also takes the URLs of stream wrappers.
        return (
            $this->mounted[$name]
            ?? (
                $protocol instanceof Path && $local?->supports($protocol) === true
                    ? $local
                    : throw new InvalidArgumentException(
                        "No filesystem is mounted for {$name}://. Give one to fstab().",
                    )
            )
        );
    }

    public function mount(Filesystem $filesystem): void
    {
        $name = $filesystem->mount()->protocol;

        if (isset($this->mounted[$name])) {
            throw new InvalidArgumentException("A filesystem is mounted for {$name}:// already. Unmount that first.");
        }

        $this->mounted[$name] = $filesystem;
    }

    public function unmount(Filesystem $filesystem): void
    {
        $name = $filesystem->mount()->protocol;

        if (!isset($this->mounted[$name])) {
            throw new InvalidArgumentException("No filesystem is mounted for {$name}://.");
        }

        unset($this->mounted[$name]);
    }
}
