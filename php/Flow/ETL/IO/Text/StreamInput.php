<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Text;

use Flow\ETL\Foundation\Exception\StreamException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\IO\Stream\PinnedFile;
use Generator;
use Throwable;

/**
 * Text that comes only from front to back: from a pipe, a stream wrapper, an archive or another encoding.
 *
 * @internal
 */
final class StreamInput implements Input
{
    /** Whether a run has begun to make rows of it. */
    public bool $isSpent = false;

    private ?NativeArchive $archive = null;

    /** @var ?Generator<int, string> keyed by the stored bytes read so far */
    private ?Generator $blocks = null;

    private int $bytesRead = 0;

    /** @var array<int, string> the hash of the stored bytes before each offset at which an earlier pass ended a block */
    private array $checksums = [];

    /** A generator that has thrown looks finished, which must not pass for the end of the text. */
    private ?Throwable $failure = null;

    private Lines $lines;
    private int $released = 0;
    private Window $window;

    /** @param ?PinnedFile $file the stored bytes, if they are in a local file */
    public function __construct(
        private readonly Endpoint $endpoint,
        public readonly ?Encoding $encoding,
        private readonly ?PinnedFile $file = null,
    ) {
        $this->window = new Window();
        $this->lines = new Lines();
    }

    public function bytesRead(): int
    {
        return $this->bytesRead;
    }

    public function close(): void
    {
        if ($this->endpoint->isRepeatable()) {
            $this->file?->close();
            $this->archive = null;
            $this->blocks = null;
            $this->failure = null;
            $this->window = new Window();
        }
    }

    public function isPlainFile(): bool
    {
        return false;
    }

    public function lineAt(int $offset): int
    {
        $this->reach($offset, $offset);

        if ($offset < $this->lines->offset || $this->lines->offset < $this->window->dropped->offset) {
            $this->lines = clone $this->window->dropped;
        }

        return $this->lines->advance($this, $offset);
    }

    public function read(int $length, int $offset): string
    {
        $this->reach($offset, $offset + min($length, PHP_INT_MAX - $offset));

        return $this->window->read($length, $offset);
    }

    /**
     * Has workers unpack a local archive.
     *
     * @param int $place how many archives are read before this one
     * @return bool whether there is a worker for one more
     */
    public function readAhead(Resources $resources, int $place): bool
    {
        return $this->archive()?->readAhead($resources, $place) ?? false;
    }

    public function release(int $offset): void
    {
        $this->isSpent = true;
        $this->released = max($this->released, $offset);
        $this->window->dropBefore($offset);
    }

    public function size(): int
    {
        return PHP_INT_MAX;
    }

    public function version(): ?array
    {
        return null;
    }

    /** Brings as much of a range into the window as the text has. */
    private function reach(int $start, int $end): void
    {
        if ($start < $this->window->dropped->offset) {
            if (!$this->endpoint->isRepeatable()) {
                throw StreamException::alreadyRead($this->endpoint->path->uri());
            }

            $this->close();
        }

        while ($this->window->end < $end && ($block = $this->nextBlock()) !== null) {
            $this->window->add($block);
            $this->window->dropBefore(min($start, $this->released));
        }
    }

    private function nextBlock(): ?string
    {
        if ($this->failure !== null) {
            throw $this->failure;
        }

        try {
            $this->blocks?->next();
            $this->blocks ??= $this->decode();
            $this->bytesRead = max($this->bytesRead, (int) $this->blocks->key());

            return $this->blocks->current();
        } catch (Throwable $failure) {
            throw $this->failure = $failure;
        }
    }

    /** @return Generator<int, string> */
    private function decode(): Generator
    {
        $uri = $this->endpoint->path->uri();
        $blocks = $this->file?->blocks() ?? $this->endpoint->blocks();
        $blocks = $this->file === null && $this->endpoint->isRepeatable() ? $this->sameAsBefore($blocks) : $blocks;
        $compression = Compression::of($this->endpoint->path, (string) $blocks->current());
        $blocks = $compression?->unpack($blocks, $uri) ?? $blocks;

        return Encoding::decode($this->archive()?->blocks($blocks) ?? $blocks, $this->encoding, $uri);
    }

    private function archive(): ?NativeArchive
    {
        if ($this->archive === null && $this->file !== null) {
            $compression = Compression::of($this->endpoint->path, $this->file->read(4, 0));
            $this->archive = $compression === null ? null : NativeArchive::open($this->file, $compression);
        }

        return $this->archive;
    }

    /**
     * A source that is opened again must start as it did, or the header of one object would get the rows of another.
     *
     * @param Generator<int, string> $blocks
     * @return Generator<int, string>
     */
    private function sameAsBefore(Generator $blocks): Generator
    {
        [$hash, $hashed, $expected] = [hash_init('xxh3'), 0, $this->checksums];
        ksort($expected);

        foreach ($blocks as $read => $block) {
            $start = $read - strlen($block);

            for (; ($end = key($expected)) !== null && $end <= $read; next($expected)) {
                hash_update($hash, substr($block, $hashed - $start, $end - $hashed));
                $hashed = $end;

                if (hash_final(hash_copy($hash)) !== $expected[$end]) {
                    throw StreamException::changed($this->endpoint->path->uri());
                }
            }

            hash_update($hash, substr($block, $hashed - $start));
            $this->checksums[$hashed = $read] = hash_final(hash_copy($hash));

            yield $read => $block;
        }

        if (key($expected) !== null) {
            throw StreamException::changed($this->endpoint->path->uri());
        }
    }
}
