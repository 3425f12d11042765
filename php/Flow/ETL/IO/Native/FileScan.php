<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\SourceSchema;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Stream\Input;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Column\RustBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Native\Shape;
use Generator;

/**
 * Tells the engine of a source's files one by one, and reads the ranges that its reader declines.
 *
 * @internal
 */
abstract class FileScan implements DecliningPart
{
    /** The columns that the scan gives. */
    public readonly Schema $output;

    /** Those of them that are in the files. They come first. */
    protected readonly Schema $body;

    private ?Feed $declined = null;

    /** @var ?list<SourceFile> */
    private ?array $files = null;

    private int $filesGiven = 0;

    private int $rowsReadInPhp = 0;

    private ?StreamedFiles $streamed = null;

    public function __construct(
        private readonly FileExtractor $source,
        protected readonly Criteria $criteria,
    ) {
        $this->output = SourceSchema::only($source->schema(), $criteria->columns);
        $this->body = SourceSchema::only($source->bodySchema(), $criteria->columns);
    }

    /** @return list<Part> what of the criteria the format's reader leaves to steps */
    abstract public function steps(): array;

    final public function description(): string
    {
        return Plan::source(['files' => $this->options()]);
    }

    final public function name(): string
    {
        return 'read: ' . Expressions::shortName($this->source);
    }

    final public function answer(Request $request): Answer
    {
        $this->files ??= $this->source->files($this->criteria);

        if ($request->kind === 'file') {
            $file = $this->files[$this->filesGiven++] ?? null;

            return new Answer(value: $file === null ? null : $this->describe($file));
        }

        if ($request->kind === 'bytes' && $this->streamed !== null) {
            return $this->streamed->answer($request);
        }

        if ($request->kind === 'read' || $this->declined === null) {
            /** @var ?array{int, int} $range */
            $range = $request->details['range'];
            $this->declined = new Feed($this->completed($this->files[$request->number('file')], $range));
        }

        return $this->declined->answer($request);
    }

    /** Whether the engine has asked for a file after the last. */
    final public function isExhausted(): bool
    {
        return $this->filesGiven > count($this->files ?? []);
    }

    final public function rowsReadInPhp(): int
    {
        return $this->rowsReadInPhp;
    }

    /** The text that the engine was handed, rather than read by itself. */
    final public function streamedBytes(): int
    {
        return $this->streamed->bytes ?? 0;
    }

    /** @return !Shape::FormatOptions */
    abstract protected function options(): array;

    /** @return 'php'|array<string, mixed> a Listed for a text format, or whatever a binary one's reader takes */
    abstract protected function describe(SourceFile $file): string|array;

    /**
     * @param ?array{int, int} $range in the format's own unit, or null for the whole file
     *
     * @return Generator<int, Rows> the body columns
     */
    abstract protected function read(SourceFile $file, ?array $range, Backend $backend): Generator;

    /** @return !Shape::Location where a text file's records are. Without a path, they come through stream() */
    final protected static function location(string $path, Input $input, int $start, int $end): array
    {
        /** @var !Shape::Location */
        return (
            $input->isPlainFile()
                ? [
                    'path' => base64_encode($path),
                    'version' => $input->version(),
                    'body' => ['start' => $start, 'end' => $end],
                ]
                : ['path' => null, 'body' => ['start' => $start, 'end' => PHP_INT_MAX]]
        );
    }

    /** Offers the text of the file that is being described, in case the engine cannot open it. */
    final protected function stream(Input $input, int $start): void
    {
        if (!$input->isPlainFile()) {
            ($this->streamed ??= new StreamedFiles())->add($this->filesGiven - 1, $input, $start);
        }
    }

    /** @return list<array{constant: !Shape::Constant}> the origins of the columns after the body */
    final protected function constants(SourceFile $file): array
    {
        return array_map(
            static fn(string $name): array => ['constant' => NativeType::constant($file->constants[$name])],
            array_slice($this->output->names(), $this->body->count()),
        );
    }

    /**
     * @param ?array{int, int} $range
     *
     * @return Generator<int, Rows>
     */
    private function completed(SourceFile $file, ?array $range): Generator
    {
        $backend = new RustBackend();

        foreach ($this->read($file, $range, $backend) as $rows) {
            $this->rowsReadInPhp += $rows->count();

            yield SourceSchema::complete($rows, $file, $this->output, $backend);
        }
    }
}
