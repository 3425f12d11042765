<?php

declare(strict_types=1);

namespace Flow\Floe\IO;

use Flow\ETL\IO\Layout\Commit\StagedFile;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\Storage\Encoding\BatchCodec;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Metadata;
use Flow\Floe\Options;
use Flow\Floe\Storage\Footer;
use Flow\Floe\Storage\Layout;

/** @internal One file being written. It is only ever added to, so it need not stay open. */
final class FileDraft
{
    private const SECTION_ROWS = 65_536;

    /** @var list<list<mixed>> the rows of the next frame */
    public array $pending = [];

    /** About how much memory the pending rows take. */
    public int $weight = 0;

    /** Pending ones included. */
    public int $rows = 0;

    /** @var array<int, string> by position: the columns that have had only nulls */
    private array $nullColumns;

    private readonly BatchCodec $codec;
    private string $buffer;
    private int $size = Layout::HEADER_BYTES;

    /** @var array<int, int> */
    private array $sections = [];

    public function __construct(
        public readonly StagedFile $file,
        private readonly Schema $schema,
        private readonly Options $options,
        private readonly StagedWrite $staging,
    ) {
        $compress = $options->codec->id() === 0 ? null : $options->codec->encode(...);
        $this->codec = new BatchCodec($schema, isPrivate: false, compress: $compress);
        $this->nullColumns = $schema->names();
        $this->buffer = Layout::header($options->codec->id());
    }

    /** Adds the frames of a file with the same columns, as they are. */
    public function copy(FloeFile $file): void
    {
        $this->endFrame();
        $this->nullColumns = array_intersect($this->nullColumns, $file->footer->nullColumns);

        foreach ($file->frames() as [$body, $rows]) {
            $this->addFrame($body, $rows);
        }
    }

    /** Turns the pending rows into a frame. */
    public function endFrame(): void
    {
        if ($this->pending !== []) {
            $column = fn(int $index): array => array_values(array_column($this->pending, $index));
            $this->addFrame($this->codec->encodeColumns(count($this->pending), $column), count($this->pending));
        }

        foreach (array_keys($this->nullColumns) as $position) {
            if (count(array_keys(array_column($this->pending, $position), null, true)) < count($this->pending)) {
                unset($this->nullColumns[$position]);
            }
        }

        $this->pending = [];
        $this->weight = 0;
    }

    public function finish(Metadata $metadata): void
    {
        $this->endFrame();
        $footer = new Footer($this->schema, $this->sections, $this->size, $metadata, array_values($this->nullColumns));
        $this->buffer .= $footer->frame(Layout::header($this->options->codec->id()));
        $this->flush();
        $this->staging->add($this->file);
    }

    public function flush(): void
    {
        if ($this->buffer !== '') {
            $this->staging->appendText($this->file->path, $this->buffer);
            $this->buffer = '';
        }
    }

    private function addFrame(string $body, int $rows): void
    {
        $last = array_key_last($this->sections);
        $section = $last !== null && $this->sections[$last] < self::SECTION_ROWS ? $last : $this->size;
        $this->sections[$section] = ($this->sections[$section] ?? 0) + $rows;
        $frame = Layout::frame(Layout::BATCH, Layout::sealed($body));
        $this->buffer .= $frame;
        $this->size += strlen($frame);

        if (strlen($this->buffer) >= $this->options->bufferSize) {
            $this->flush();
        }
    }
}
