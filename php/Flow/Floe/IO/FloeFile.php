<?php

declare(strict_types=1);

namespace Flow\Floe\IO;

use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\IO\Extractor\StoredSchema;
use Flow\ETL\IO\Text\Input;
use Flow\ETL\Storage\Encoding\BatchCodec;
use Flow\ETL\Storage\Encoding\BatchReader;
use Flow\ETL\Storage\Encoding\Fault;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Floe\Codec;
use Flow\Floe\Storage\Footer;
use Flow\Floe\Storage\Layout;
use Flow\Floe\Storage\Limits;
use Generator;

/** @internal One file being read. No length in it is believed before it has been held against the file's own. */
final readonly class FloeFile
{
    /** A frame's head and the row count that its body starts with. */
    private const PEEK_BYTES = Layout::FRAME_HEAD_BYTES + 4;

    public Footer $footer;

    public bool $hasChecksums;

    public function __construct(
        public string $path,
        private Input $input,
        private Codec $codec,
        private Limits $limits,
        private int $chunkBytes = 1 << 20,
    ) {
        try {
            $header = $this->readHeader();
            $this->hasChecksums = ord($header[4]) !== Layout::VERSION_WITHOUT_CHECKSUMS;
            $this->footer = $this->readFooter($header);
            $this->checkCodec(ord($header[5]));
        } catch (Fault $fault) {
            throw $fault->in($path);
        }
    }

    /** @param ?list<string> $names the columns wanted, or null for all */
    public function schema(?array $names): StoredSchema
    {
        $all = $this->footer->schema;
        $wanted = $names === null ? $all : $all->keep(...array_filter($names, $all->has(...)));

        return new StoredSchema($this->path, $wanted, $all->names(), $this->footer->rows(), $this->footer->nullColumns);
    }

    /** @return ?array<string, mixed> by which the engine knows the file; null if it cannot open it */
    public function version(): ?array
    {
        return $this->input->version();
    }

    /**
     * @param Schema $wanted some of the file's columns, in any order
     * @param int $skipped rows to leave out; sections of only such rows are not read
     * @return Generator<int, Rows>
     */
    public function batches(Schema $wanted, int $skipped, Backend $backend): Generator
    {
        $codec = new BatchCodec(
            $this->footer->schema,
            isPrivate: false,
            decompress: $this->codec->id() === 0 ? null : $this->codec->decode(...),
            maxBytes: $this->limits->frameBytes,
        );

        foreach ($this->frames($skipped) as $offset => [$body, , $surplus]) {
            try {
                $rows = $codec->decode($body, $backend, $wanted, $surplus);
            } catch (Fault $fault) {
                throw $fault->in($this->path, ", frame at byte {$offset}");
            }

            yield $rows;
        }
    }

    /** @return Generator<int, array{string, int, int}> by offset: a frame's body, its rows, and how many of them to skip */
    public function frames(int $skipped = 0): Generator
    {
        $ends = [...array_keys($this->footer->sections), $this->footer->end];

        foreach (array_values($this->footer->sections) as $index => $rows) {
            if ($skipped === 0 || $skipped < $rows) {
                yield from $this->section($ends[$index], $ends[$index + 1], $rows, $skipped);
            }

            $skipped = max($skipped - $rows, 0);
        }
    }

    /** @return Generator<int, array{string, int, int}> */
    private function section(int $offset, int $end, int $rowsLeft, int $skipped): Generator
    {
        try {
            while ($offset < $end) {
                $head = $this->read(self::PEEK_BYTES, $offset);
                [$length, $rows] = BatchReader::unsigned(substr($head, 1));
                $next = $offset + Layout::FRAME_HEAD_BYTES + $length;
                $rowsLeft -= $rows;

                if ($head[0] !== Layout::BATCH || $next > $end || $rowsLeft < 0 || $next === $end && $rowsLeft > 0) {
                    throw Fault::damaged('the frame does not go with its section in the footer');
                }

                if ($length > $this->limits->frameBytes) {
                    throw Fault::pastLimit("it has {$length} bytes", $this->limits->frameBytes, 'withMaxFrameBytes');
                }

                // A frame that is skipped is checked too, since its count of rows decides which come after it.
                $body = $this->read($length, $offset + Layout::FRAME_HEAD_BYTES);
                $body = $this->hasChecksums ? Layout::unsealed($body) : $body;

                if ($skipped === 0 || $skipped < $rows) {
                    yield $offset => [$body, $rows, $skipped];
                }

                $skipped = max($skipped - $rows, 0);
                $offset = $next;
                $this->input->release($this->input->isPlainFile() ? $offset : 0);
            }
        } catch (Fault $fault) {
            throw $fault->in($this->path, ", frame at byte {$offset}");
        }
    }

    private function readHeader(): string
    {
        $header = $this->input->read(Layout::HEADER_BYTES, 0);

        if (strlen($header) < Layout::HEADER_BYTES || !str_starts_with($header, Layout::MAGIC)) {
            throw new Fault('it does not start as a Floe file does. Check the path and the format.');
        }

        $version = ord($header[4]);

        return $version === Layout::VERSION || $version === Layout::VERSION_WITHOUT_CHECKSUMS
            ? $header
            : throw new Fault(
                "it has version {$version} of Floe, and this release reads versions 2 and 3. It is damaged, or needs another release.",
            );
    }

    private function checkCodec(int $codec): void
    {
        if ($codec !== 0 && $codec !== $this->codec->id()) {
            throw new Fault("it was written with codec {$codec}. Give that codec to from_floe().");
        }
    }

    private function readFooter(string $header): Footer
    {
        $size = $this->size();
        $trailer = $this->input->read(Layout::TRAILER_BYTES, max($size - Layout::TRAILER_BYTES, 0));
        $length = substr($trailer, 4) === Layout::MAGIC
            ? BatchReader::unsigned($trailer)[0]
            : throw Fault::damaged('it ends without a footer, as if cut off');
        $start = $size - Layout::TRAILER_BYTES - $length - Layout::FRAME_HEAD_BYTES;
        $head = $start < Layout::HEADER_BYTES ? '' : $this->read(Layout::FRAME_HEAD_BYTES, $start);

        if ($head !== Layout::FOOTER . pack('V', $length + Layout::TRAILER_BYTES)) {
            throw Fault::damaged("the footer does not have the {$length} bytes that it claims");
        }

        if ($length > $this->limits->footerBytes) {
            throw Fault::pastLimit("the footer has {$length} bytes", $this->limits->footerBytes, 'withMaxFooterBytes');
        }

        // Taken for version 2, a footer with a checksum is no JSON.
        $body = $this->read($length, $start + Layout::FRAME_HEAD_BYTES);

        return Footer::parse($this->hasChecksums ? Layout::unsealed($body, $header) : $body, $start, $this->limits);
    }

    /** The footer comes last, so a stream is read to its end first. Most of it then waits in a temporary file. */
    private function size(): int
    {
        if ($this->input->isPlainFile()) {
            return $this->input->size();
        }

        $size = 0;

        while (($chunk = $this->input->read($this->chunkBytes, $size)) !== '') {
            $size += strlen($chunk);
        }

        return $size;
    }

    private function read(int $length, int $offset): string
    {
        if (!Headroom::allows(3 * $length)) {
            throw Fault::outOfMemory();
        }

        $bytes = '';

        while (strlen($bytes) < $length) {
            $chunk = $this->input->read(min($length - strlen($bytes), $this->chunkBytes), $offset + strlen($bytes));
            $bytes .= $chunk !== '' ? $chunk : throw Fault::damaged('it ends too early');
        }

        return $bytes;
    }
}
