<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Stream;

use Flow\Filesystem\Stream\Handle;

/**
 * One state of a local file, by which a reader notices that the file is no longer the one that it planned for.
 *
 * @internal
 */
final readonly class FileVersion
{
    /** @param bool $mayGrow whether a longer file in the same inode counts as this one, as a log does */
    private function __construct(
        public int $device,
        public int $inode,
        public int $size,
        public int $modified,
        public bool $mayGrow,
    ) {}

    /** Null if no local file is there. A deleted file's inode is soon used again, so allow growth only where it can happen. */
    public static function of(string $path, bool $mayGrow = true): ?self
    {
        clearstatcache();
        $status = !str_contains($path, '://') && is_file($path) ? stat($path) : false;

        return $status === false ? null : self::ofStatus($status, $mayGrow);
    }

    /** @param array<array-key, int> $status from stat() or fstat() */
    public static function ofStatus(array $status, bool $mayGrow = true): self
    {
        return new self($status['dev'], $status['ino'], $status['size'], $status['mtime'], $mayGrow);
    }

    /** Whether a later state is still this file. */
    public function admits(self $later): bool
    {
        return (
            $later->device === $this->device
            && $later->inode === $this->inode
            && (
                $later->size === $this->size
                    ? $later->modified === $this->modified
                    : $this->mayGrow
                    && $later->size > $this->size
            )
        );
    }

    public function isStillAt(string $path): bool
    {
        $now = self::of($path);

        return $now !== null && $this->admits($now);
    }

    /** @return ?array<array-key, int> that of an open file, or null if it is no longer this one */
    public function statusOf(Handle $file): ?array
    {
        // An append sets the time a moment before it sets the size.
        foreach ([1000, 50_000, 0] as $pause) {
            $status = $file->status();

            if ($this->admits(self::ofStatus($status))) {
                return $status;
            }

            if ($status['size'] !== $this->size) {
                break;
            }

            usleep($pause);
        }

        return null;
    }

    /** @return array<string, int> for the engine */
    public function description(): array
    {
        return [
            'device' => $this->device,
            'inode' => $this->inode,
            'size' => $this->size,
            'modified' => $this->modified,
        ];
    }
}
