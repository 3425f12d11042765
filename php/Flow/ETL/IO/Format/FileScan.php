<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Closure;
use Flow\ETL\Foundation\Hidden;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Batches;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\JudgingSource;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\SourceSchema;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\DecliningPart;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Native\Feed;
use Flow\ETL\IO\Native\HandlePart;
use Flow\ETL\IO\Native\Request;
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
final class FileScan implements DecliningPart, HandlePart
{
    /** How many are unpacked at once. PHP could not hand on the text of more. */
    private const MOST_ARCHIVES = 4;

    /** Null unless the source has rejects. */
    public readonly ?RejectJudge $judge;

    /** The columns that the reader gives. */
    public readonly Schema $output;

    /** @var ?Closure(list<SourceFile>): list<SourceFile> leaves out files, by what is known once the scan starts */
    public ?Closure $prune = null;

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
        $this->judge =
            $source instanceof JudgingSource && $source->rejects() !== null ? new RejectJudge($source) : null;
        // Which records are rejected must not depend on which columns the optimizer asks for.
        $columns =
            $this->judge === null || $criteria->columns === null
                ? $criteria->columns
                : [...$source->bodySchema()->names(), ...$criteria->columns];
        $this->output = SourceSchema::only($source->schema(), $columns);
        $this->body = SourceSchema::only($source->bodySchema(), $columns);
    }

    /** @return self|string the scan, or why PHP has to read */
    public static function of(Extractor $source, Criteria $criteria): self|string
    {
        if (!$source instanceof FileExtractor || !$source instanceof NativeSource) {
            return Expressions::shortName($source) . ' reads in PHP';
        }

        $source = $source instanceof JudgingSource ? $source->reading(new RustBackend()) : $source;
        $scan = new self($source, $criteria);

        return $source->nativeRefusal($scan->body) ?? $scan;
    }

    /** @return ?list<int> the columns that a step has to keep, if the reader may give more than are wanted */
    public function selection(): ?array
    {
        return (
            $this->judge === null
                ? null
                : array_map(
                    $this->output->indexOf(...),
                    SourceSchema::only($this->output, $this->criteria->columns)->names(),
                )
        );
    }

    /** How many rows of the scan a step has to pass over. */
    public function offset(): int
    {
        return $this->source->appliesOffset() || $this->judge?->isLockstep === true ? 0 : $this->criteria->offset;
    }

    /**
     * Runs the scan so that it rejects no record beyond the rows that are taken. A step would read ahead, so the
     * offset and the limit are applied here.
     *
     * @param Closure(): Generator<int, Rows> $run starts a pipeline of this scan alone
     * @return Generator<int, Rows>
     */
    public function inLockstep(Closure $run): Generator
    {
        if ($this->judge === null) {
            return $run();
        }

        $this->judge->isLockstep = true;

        return Batches::window($run(), $this->criteria->offset, $this->criteria->limit);
    }

    public function description(): string
    {
        $options = $this->source instanceof HasNativeHandle ? Plan::IN_HANDLE : $this->options();

        return Plan::source(
            $this->judge === null && !$this->source->countsLines()
                ? ['files' => $options]
                : [
                    'checked_files' => [
                        $options,
                        [
                            'rejects' => $this->judge !== null,
                            'places' => $this->source->countsLines(),
                            'lockstep' => $this->judge->isLockstep ?? false,
                        ],
                    ],
                ],
        );
    }

    public function handle(): ?object
    {
        return $this->source instanceof HasNativeHandle
            ? $this->source->nativeHandle(Plan::format($this->options()))
            : null;
    }

    public function name(): string
    {
        return 'read: ' . Expressions::shortName($this->source);
    }

    public function answer(Request $request): Answer
    {
        if ($this->files === null) {
            $files = $this->source->files($this->criteria);
            $this->files = $this->source->expect($this->prune === null ? $files : ($this->prune)($files));
        }

        if ($request->kind === 'file') {
            $file = $this->files[$this->filesGiven++] ?? null;

            return new Answer(value: $file === null ? null : $this->describe($file));
        }

        if ($request->kind === 'bytes' && $this->streamed !== null) {
            return $this->streamed->answer($request);
        }

        if ($request->kind === 'judge' && $this->judge !== null) {
            $file = $this->files[$request->number('file')];
            [$rows, $sound] = $this->judge->judge($file, $request);

            return new Answer($rows === null ? null : $this->complete($rows, $file), $sound);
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

    /** @return !Shape::FormatOptions */
    private function options(): array
    {
        return $this->source->nativeOptions($this->body, $this->output, $this->criteria);
    }

    /** @return 'php'|array<string, mixed> */
    private function describe(SourceFile $file): string|array
    {
        $native = $this->source->nativeFile($file, $this->body);

        if ($native === null) {
            return 'php';
        }

        [$text, $constants] = [$native->text, $file->constants];

        if ($text !== null) {
            if ($this->source->countsLines()) {
                $constants[Hidden::LINE] = $text->lineAt($native->start);
            }

            $this->judge?->noteStart($this->filesGiven - 1, $text, $native->start);

            if (!$text->isPlainFile()) {
                ($this->streamed ??= new StreamedFiles())->add($this->filesGiven - 1, $text, $native->start);
                $this->readAhead($this->source);
            }
        }

        return $native->description(
            $this->body,
            array_map(
                static fn(string $name): array => ['constant' => NativeType::constant($constants[$name])],
                array_slice($this->output->names(), $this->body->count()),
            ),
        );
    }

    private function readAhead(FileExtractor $source): void
    {
        if ($source instanceof TextFileExtractor) {
            $count = $this->criteria->limit === null ? self::MOST_ARCHIVES : 1;
            $source->readAhead(array_slice($this->files ?? [], $this->filesGiven - 1, $count));
        }
    }

    /**
     * @param ?array{int, int} $range
     *
     * @return Generator<int, Rows>
     */
    private function completed(SourceFile $file, ?array $range): Generator
    {
        foreach ($this->source->readRange($file, $range, $this->body, new RustBackend()) as $rows) {
            $this->judge?->flush();

            yield $this->complete($rows, $file);
        }

        $this->judge?->flush();
    }

    private function complete(Rows $body, SourceFile $file): Rows
    {
        $this->rowsReadInPhp += $body->count();

        return SourceSchema::complete($body, $file, $this->output, new RustBackend());
    }
}
