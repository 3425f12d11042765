<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Stream;

use Flow\ETL\Foundation\Exception\StreamException;
use Flow\Filesystem\Exception\RuntimeException as FilesystemException;
use Flow\Filesystem\Stream\Handle;
use Generator;

/**
 * The bytes that a local file had when it was first opened. A read gives those bytes or throws, whatever has happened
 * to the file since. What is appended later is not read.
 *
 * Times and sizes cannot tell an append from a rewrite, and PHP has the times only in seconds. So once the file may
 * have been written to, each read is checked again with both ends of the file, and the last with all before it.
 *
 * @internal
 */
final class PinnedFile
{
    private const HEAD_BYTES = 16 << 10;
    private const TAIL_BYTES = self::HEAD_BYTES;

    public readonly FileVersion $version;

    /** @var list<array{int, int, int}> the offset, length and CRC-32 of the head and the tail */
    private array $ends = [];

    /** @var array<string, array{int, int, int}> the same of every other read */
    private array $taken = [];

    private ?Handle $handle;

    /** Kept while the file is open. It is all of a small file. */
    private string $head;

    /** Likewise kept, for the readers that look at how a file ends before they start. */
    private string $tail = '';

    private readonly int $openedAt;

    /** @param ?FileVersion $listed what the file was when its directory was listed */
    public function __construct(
        public readonly string $path,
        ?FileVersion $listed = null,
    ) {
        $this->openedAt = time();
        $this->handle = $listed === null ? Handle::open($path, 'rb') : $this->reopen($listed);
        $this->version = $this->settled($listed);
        $size = $this->version->size;
        $this->head = $this->fetch(min($size, self::HEAD_BYTES), 0);
        $this->ends[] = [0, strlen($this->head), crc32($this->head)];

        if ($size > self::HEAD_BYTES) {
            $this->tail = $this->fetch(self::TAIL_BYTES, $size - self::TAIL_BYTES);
            $this->ends[] = [$size - self::TAIL_BYTES, self::TAIL_BYTES, crc32($this->tail)];
        }

        $this->verify();
    }

    /** The byte that has been appended first, if any. */
    public function appended(): string
    {
        $this->handle()->seek($this->version->size);
        $byte = $this->handle()->read(1);

        if ($byte !== '') {
            $this->verify();
        }

        return $byte;
    }

    /** @return Generator<int, string> as Endpoint::blocks() gives them */
    public function blocks(): Generator
    {
        $read = 0;

        do {
            $block = $this->read($read === 0 ? self::HEAD_BYTES : Blocks::BYTES, $read);
            $read += strlen($block);

            yield $read => $block;
        } while ($read < $this->version->size);
    }

    public function close(): void
    {
        $this->handle = null;
        $this->head = '';
        $this->tail = '';
    }

    /** @return array<string, mixed> by which the engine opens the same bytes */
    public function description(): array
    {
        return [...$this->version->description(), 'ends' => $this->ends];
    }

    /** Fewer bytes than asked for mean the end. */
    public function read(int $length, int $offset): string
    {
        $length = max(0, min($length, $this->version->size - $offset));

        if ($length === 0 || ($offset + $length) <= strlen($this->head)) {
            return substr($this->head, $offset, $length);
        }

        $inTail = $offset - $this->version->size + strlen($this->tail);

        if ($inTail >= 0 && $this->taken === []) {
            return substr($this->tail, $inTail, $length);
        }

        $bytes = $this->fetch($length, $offset);
        $read = [$offset, $length, crc32($bytes)];

        if (($this->taken["{$offset}:{$length}"] ??= $read) !== $read) {
            throw StreamException::changed($this->path);
        }

        $this->verify(($offset + $length) === $this->version->size ? $this->taken : [$read]);

        return $bytes;
    }

    /** In blocks, since a second copy of a long read may not fit the memory limit. */
    private function checksum(int $length, int $offset): int
    {
        $sum = hash_init('crc32b');

        for ($done = 0; $done < $length; $done += Blocks::BYTES) {
            hash_update($sum, $this->fetch(min(Blocks::BYTES, $length - $done), $offset + $done));
        }

        return (int) hexdec(hash_final($sum));
    }

    private function fetch(int $length, int $offset): string
    {
        $this->handle()->seek($offset);
        $bytes = $this->handle()->read($length);

        return strlen($bytes) === $length ? $bytes : throw StreamException::changed($this->path);
    }

    private function handle(): Handle
    {
        return $this->handle ??= $this->reopen($this->version);
    }

    private function reopen(FileVersion $earlier): Handle
    {
        try {
            return Handle::open($this->path, 'rb');
        } catch (FilesystemException $failure) {
            // A commit may have put another file there since the attempt.
            throw $earlier->isStillAt($this->path) ? $failure : StreamException::changed($this->path);
        }
    }

    /** A new file that is empty or ends with a page is most likely in the middle of a write, and is given a moment. */
    private function settled(?FileVersion $listed): FileVersion
    {
        $version = FileVersion::ofStatus($this->status($listed));

        for (
            $waits = 0;
            $waits < 5 && ($version->size % 4096) === 0 && abs(time() - $version->modified) <= 1;
            $waits++
        ) {
            usleep(20_000);
            [$earlier, $version] = [$version, FileVersion::ofStatus($this->status($listed))];

            if ($version->size === $earlier->size && $waits > 0) {
                break;
            }
        }

        return $version;
    }

    /** @return array<array-key, int> that of the open file, which must still be the earlier one */
    private function status(?FileVersion $earlier): array
    {
        return $earlier === null
            ? $this->handle()->status()
            : $earlier->statusOf($this->handle()) ?? throw StreamException::changed($this->path);
    }

    /** @param array<array-key, array{int, int, int}> $reads to check besides the ends */
    private function verify(array $reads = []): void
    {
        // The kernel's clock for files may lag behind time().
        if ($this->status($this->version)['ctime'] < ($this->openedAt - 1)) {
            return;
        }

        foreach ([...$this->ends, ...$reads] as [$offset, $length, $checksum]) {
            if ($this->checksum($length, $offset) !== $checksum) {
                throw StreamException::changed($this->path);
            }
        }
    }
}
