<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Extractor;

use Closure;
use Flow\ETL\Adapter\JSON\IO\Records\ArrayStart;
use Flow\ETL\Adapter\JSON\IO\Records\Block;
use Flow\ETL\Adapter\JSON\IO\Records\Pointer;
use Flow\ETL\Adapter\JSON\IO\Records\ReadOptions;
use Flow\ETL\Adapter\JSON\IO\Records\Splitter;
use Flow\ETL\Adapter\JSON\IO\Values\Shape as ValueShape;
use Flow\ETL\Adapter\JSON\IO\Values\Typing;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\JudgingSource;
use Flow\ETL\IO\Extractor\RejectsRecords;
use Flow\ETL\IO\Extractor\SampledSource;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\WidensSample;
use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\IO\Format\NativeSource;
use Flow\ETL\IO\Format\TextFileExtractor;
use Flow\ETL\IO\Inference\SampleBudget;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\Text\Input;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Flow\Native\Shape;
use Generator;

/**
 * What the readers of JSON documents and of JSON lines share. They differ in how a file is cut into records.
 *
 * @internal
 */
abstract class RecordExtractor extends TextFileExtractor implements NativeSource, JudgingSource, SampledSource
{
    use RejectsRecords;
    use WidensSample;

    /** PHP's parser has a fixed stack, and reports anything deeper as a syntax error. */
    private const DEEPEST = 2048;

    /** An array mostly starts within so many. */
    private const START_BYTES = 8192;

    private ?ReadOptions $options = null;

    /** Set only in an opened copy. */
    private ?SampleBudget $sampled = null;

    /** @var array<string, ArrayStart> by path, of the documents that the engine reads */
    private array $arrays = [];

    /** The most columns that inference may find. */
    public function withMaxColumns(int $maxColumns): static
    {
        return $this->set(maxColumns: self::within($maxColumns, PHP_INT_MAX, 'The column limit'));
    }

    /** How many levels of arrays and objects a record may have, counting its own. */
    public function withMaxDepth(int $maxDepth): static
    {
        return $this->set(maxDepth: self::within($maxDepth, self::DEEPEST, 'The depth limit'));
    }

    /** Ends the read at a longer record; 64 MiB by default. */
    public function withMaxRecordBytes(int $maxRecordBytes): static
    {
        return $this->set(maxRecordBytes: self::within($maxRecordBytes, PHP_INT_MAX, 'The record size limit'));
    }

    /**
     * Reads the elements of the array at a JSON pointer, or the one object there. A step of `-` means every element.
     *
     * @param bool $pointerToColumnName gives each value whole, in one column that is named as the pointer is
     */
    public function withPointer(string $pointer, bool $pointerToColumnName = false): static
    {
        return $this->set(pointer: new Pointer($pointer, $pointerToColumnName));
    }

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        $copy = parent::open($backend, $resources);
        $copy->sampled = null;
        $copy->arrays = [];

        return $copy;
    }

    /** @internal */
    public function nativeFile(SourceFile $file, Schema $body): ?NativeFile
    {
        $input = $this->input($file);
        $this->refuseMistypedColumns($file, fn(): array => $this->firstKeys($input));

        if (!$this->isDocument($input)) {
            return NativeFile::text($file->path, $input, [0, $input->size()]);
        }

        $array = $this->hasRejects() ? null : $this->arrayStart($input);

        if ($array === null) {
            return null;
        }

        $this->arrays[$file->path] = $array;

        return NativeFile::text(
            $file->path,
            $input,
            [$array->offset, $input->size()],
            ['array' => $array->description()],
        );
    }

    /**
     * @internal
     *
     * @return array{json: !Shape::JsonExtractor}
     */
    public function nativeOptions(Schema $body, Schema $output, Criteria $criteria): array
    {
        return ['json' => JsonScan::options($this->options(), $this->knownKeys(), $this->schema(), $body, $output)];
    }

    /** @internal */
    public function nativeRefusal(Schema $body): ?string
    {
        return JsonScan::refusal($this->schema(), $body);
    }

    /** @param ?array{0: int, 1: int, 2?: int} $range of an array, also how many elements come before it */
    public function readRange(SourceFile $file, ?array $range, Schema $wanted, Backend $backend): Generator
    {
        [$start, $end] = $range ?? [0, PHP_INT_MAX];
        $reader = $this->reader($file, $wanted);
        $input = $this->input($file);
        $this->refuseMistypedColumns($file, fn(): array => $this->firstKeys($input));

        // A stream forgets what it has released. A file is counted only for an error.
        $firstLine = $input->isPlainFile() ? null : $input->lineAt($start);
        $linesBefore = static fn(): int => ($firstLine ?? $input->lineAt($start)) - 1;
        $blocks = isset($range[2])
            ? $this->arrays[$file->path]->resume(
                [
                    self::chunks($input, $start, $end, Block::BYTES, releases: true),
                    self::chunks($input, $end, PHP_INT_MAX, Block::BYTES, releases: false),
                ],
                $this->options(),
                before: $range[2],
                length: $end < $input->size() ? $end - $start : null,
            )
            : $this->blocks($input, $start, $end, releases: true);

        yield from $this->goodRows($reader->read($blocks, $linesBefore, $this->placed($wanted), $backend));
    }

    /** @return ?list<string> the only keys that a record may have; null if a declared schema drops the others */
    private function knownKeys(): ?array
    {
        return $this->declaredSchema() === null ? $this->schema()->names() : null;
    }

    protected function options(): ReadOptions
    {
        return $this->options ?? new ReadOptions();
    }

    /** Whether the text is cut into records by its brackets, and not by its lines. */
    abstract protected function isDocument(Input $input): bool;

    protected function estimateRows(int $files, ?int $bytes): ?Cardinality
    {
        return $this->sampled?->estimateRows($bytes);
    }

    protected function inferBody(iterable $files): Schema
    {
        $inference = $this->inference();
        $files = self::replayable($files);
        $shapes = $this->sampleNatively($inference, $files()) ?? $this->sample($inference, $files);

        return (new Typing($inference, dropsStrays: $this->hasRejects()))->schema($shapes);
    }

    protected function readSetAside(SourceFile $file, array $texts, array $lines, Backend $backend): Generator
    {
        [$body, $offsets] = [$this->bodySchema(), array_keys($texts)];
        $chunks = (static fn(): Generator => yield implode('', $texts))();
        $blocks = iterator_to_array(Splitter::lines($chunks, 0, $this->options()), false);

        foreach ($blocks as $block) {
            $block->offsets = array_map(static fn(int $line): int => $offsets[$line - 1], $block->lines);
            $block->lines = array_map(static fn(int $offset): int => $lines[$offset], $block->offsets);
        }

        yield from $this->reader($file, $body)->read($blocks, static fn(): int => 0, $this->placed($body), $backend);

        return array_merge(...array_map(static fn(Block $block): array => $block->offsets, $blocks));
    }

    /** @return list<array-key> those of the first records, as far as it takes to find all the declared ones */
    private function firstKeys(Input $input): array
    {
        [$declared, $keys] = [$this->bodySchema()->definitions(), []];

        foreach ($this->blocks($input, 0, PHP_INT_MAX, releases: false)->current()->texts ?? [] as $text) {
            /** @var mixed $record */
            $record = strlen($text) < Block::BYTES ? json_decode($text, true) : $declared;
            $keys += is_array($record) ? $record : [];

            if (array_diff_key($declared, $keys) === []) {
                break;
            }
        }

        return array_keys($keys);
    }

    private function reader(SourceFile $file, Schema $wanted): BodyReader
    {
        $keys = $this->knownKeys();

        return new BodyReader(
            $file->path,
            $this->options(),
            $this->checkedColumns($wanted),
            $keys === null ? null : array_flip($keys),
            $this->batchSize(),
            array_flip($this->typedColumns()),
        );
    }

    /** @return Generator<int, Block> */
    private function blocks(Input $input, int $start, int $end, bool $releases): Generator
    {
        $chunks = self::chunks($input, $start, $end, Block::BYTES, $releases);

        return $start === 0 && $this->isDocument($input)
            ? Splitter::document($chunks, $this->options())
            : Splitter::lines($chunks, $start, $this->options());
    }

    private function arrayStart(Input $input): ?ArrayStart
    {
        return ArrayStart::find(
            self::chunks($input, 0, PHP_INT_MAX, self::START_BYTES, releases: false),
            $this->options(),
        );
    }

    /**
     * @param Closure(): Generator<int, SourceFile> $files
     * @return array<array-key, ValueShape>
     */
    private function sample(SchemaInference $inference, Closure $files, bool $readsDigits = false): array
    {
        $sniffer = new Sniffer($inference, $this->options(), $readsDigits);
        $this->sampled = $sniffer->budget;

        foreach ($files() as $file) {
            $sniffer->add($file->path, $this->blocks($this->input($file), 0, PHP_INT_MAX, releases: false));

            if (!$sniffer->budget->wantsAnotherFile()) {
                break;
            }
        }

        return $sniffer->needsDigits() ? $this->sample($inference, $files, readsDigits: true) : $sniffer->shapes();
    }

    /**
     * @param Generator<int, SourceFile> $files
     * @return ?array<array-key, ValueShape> null if PHP must take the sample
     */
    private function sampleNatively(SchemaInference $inference, Generator $files): ?array
    {
        // With a choice of types, it matters whether the sniffer has read digits.
        if (!$this->backend()->isNative() || $inference->types !== null || !$this->options()->hasOneArray()) {
            return null;
        }

        $sampler = new NativeSampler($inference, $this->options());
        $this->sampled = $sampler->budget;

        foreach ($files as $file) {
            $input = $this->input($file);
            $isDocument = $this->isDocument($input);
            $array = $isDocument ? $this->arrayStart($input) : null;
            $chunks = self::chunks($input, $array->offset ?? 0, PHP_INT_MAX, Block::BYTES, releases: false);

            if (
                $array === null && ($isDocument || $this->options()->pointer !== null)
                || !$sampler->add($chunks, $array)
            ) {
                return null;
            }

            if (!$sampler->budget->wantsAnotherFile()) {
                break;
            }
        }

        return $sampler->shapes();
    }

    /**
     * @param iterable<SourceFile> $files
     * @return Closure(): Generator<int, SourceFile> starts over, and still lists no further than it is taken
     */
    private static function replayable(iterable $files): Closure
    {
        $rest = (static fn(): Generator => yield from $files)();
        $taken = [];

        return static function () use ($rest, &$taken): Generator {
            /** @var list<SourceFile> $taken */
            yield from $taken;

            if ($taken !== []) {
                $rest->next();
            }

            for (; $rest->valid(); $rest->next()) {
                yield $taken[] = $rest->current();
            }
        };
    }

    private function set(Pointer|int ...$changes): static
    {
        $this->options = $this->options()->with(...$changes);

        return $this;
    }

    private static function within(int $value, int $most, string $setting): int
    {
        if ($value < 1 || $value > $most) {
            $bound = $value < 1 ? 'at least 1' : "at most {$most}";

            throw new InvalidArgumentException("{$setting} must be {$bound}, but is {$value}.");
        }

        return $value;
    }
}
