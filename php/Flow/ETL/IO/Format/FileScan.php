<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\SourceSchema;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\DecliningPart;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Native\Feed;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Column\RustBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Tells the engine of a source's files one by one, and reads the ranges that its reader declines.
 *
 * @internal
 */
final class FileScan implements DecliningPart
{
    /** The columns that the scan gives. */
    public readonly Schema $output;

    /** Those of them that are in the files. They come first. */
    private readonly Schema $body;

    private ?Feed $declined = null;

    /** @var ?list<SourceFile> */
    private ?array $files = null;

    private int $filesGiven = 0;

    private int $rowsReadInPhp = 0;

    private ?StreamedFiles $streamed = null;

    private function __construct(
        private readonly FileExtractor&NativeSource $source,
        private readonly Criteria $criteria,
    ) {
        $this->output = SourceSchema::only($source->schema(), $criteria->columns);
        $this->body = SourceSchema::only($source->bodySchema(), $criteria->columns);
    }

    /** @return self|string the scan, or why PHP has to read */
    public static function of(Extractor $source, Criteria $criteria): self|string
    {
        if (!$source instanceof FileExtractor || !$source instanceof NativeSource) {
            return Expressions::shortName($source) . ' reads in PHP';
        }

        $scan = new self($source, $criteria);

        return $source->nativeRefusal($scan->body) ?? $scan;
    }

    /** How many rows of the scan a step has to pass over. */
    public function offset(): int
    {
        return $this->source->appliesOffset() ? 0 : $this->criteria->offset;
    }

    public function description(): string
    {
        return Plan::source(['files' => $this->source->nativeOptions($this->body, $this->output, $this->criteria)]);
    }

    public function name(): string
    {
        return 'read: ' . Expressions::shortName($this->source);
    }

    public function answer(Request $request): Answer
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
    public function isExhausted(): bool
    {
        return $this->filesGiven > count($this->files ?? []);
    }

    public function rowsReadInPhp(): int
    {
        return $this->rowsReadInPhp;
    }

    /** The text that the engine was handed, rather than read by itself. */
    public function streamedBytes(): int
    {
        return $this->streamed->bytes ?? 0;
    }

    /** @return 'php'|array<string, mixed> */
    private function describe(SourceFile $file): string|array
    {
        $native = $this->source->nativeFile($file, $this->body);

        if ($native === null) {
            return 'php';
        }

        if ($native->text !== null && !$native->text->isPlainFile()) {
            ($this->streamed ??= new StreamedFiles())->add($this->filesGiven - 1, $native->text, $native->start);
        }

        return $native->description(
            $this->body,
            array_map(
                static fn(string $name): array => ['constant' => NativeType::constant($file->constants[$name])],
                array_slice($this->output->names(), $this->body->count()),
            ),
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

        foreach ($this->source->readRange($file, $range, $this->body, $backend) as $rows) {
            $this->rowsReadInPhp += $rows->count();

            yield SourceSchema::complete($rows, $file, $this->output, $backend);
        }
    }
}
