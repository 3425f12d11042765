<?php

declare(strict_types=1);

namespace Flow\Floe\IO;

use Flow\ETL\IO\Loader\StagedFile;
use Flow\ETL\IO\Loader\StagedWrite;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Metadata;
use Flow\Floe\Options;
use Flow\Floe\Storage\BatchEncoder;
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
        $this->buffer = Layout::MAGIC . pack('C2', Layout::VERSION, $options->codec->id());
    }

    public function addFrame(string $body, int $rows): void
    {
        $last = array_key_last($this->sections);
        $section = $last !== null && $this->sections[$last] < self::SECTION_ROWS ? $last : $this->size;
        $this->sections[$section] = ($this->sections[$section] ?? 0) + $rows;
        $this->buffer .= Layout::frame(Layout::BATCH, $body);
        $this->size += Layout::FRAME_HEAD_BYTES + strlen($body);

        if (strlen($this->buffer) >= $this->options->bufferSize) {
            $this->flush();
        }
    }

    /** Turns the pending rows into a frame. */
    public function endFrame(): void
    {
        if ($this->pending !== []) {
            $this->addFrame(
                BatchEncoder::encode($this->schema, $this->pending, $this->options->codec),
                count($this->pending),
            );
        }

        $this->pending = [];
        $this->weight = 0;
    }

    public function finish(Metadata $metadata): void
    {
        $this->endFrame();
        $this->buffer .= (new Footer($this->schema, $this->sections, $this->size, $metadata))->frame();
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
}
