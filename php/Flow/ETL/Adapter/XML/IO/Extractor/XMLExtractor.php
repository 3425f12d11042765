<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Cells\CellSample;
use Flow\ETL\Adapter\CSV\IO\Cells\ReadsCells;
use Flow\ETL\Adapter\XML\IO\Columns\Layout;
use Flow\ETL\Adapter\XML\IO\Columns\Sampler;
use Flow\ETL\Adapter\XML\IO\Records\Malformed;
use Flow\ETL\Adapter\XML\IO\Records\Scanner;
use Flow\ETL\Adapter\XML\IO\Records\Syntax;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\JudgingSource;
use Flow\ETL\IO\Extractor\RejectsRecords;
use Flow\ETL\IO\Extractor\SampledSource;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\SourceSchema;
use Flow\ETL\IO\Extractor\WidensSample;
use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\IO\Format\NativeSource;
use Flow\ETL\IO\Format\TextFileExtractor;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\IO\Text\Encoding;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Native\Shape;
use Flow\Types\Type\Logical\XMLType;
use Generator;

/** Reads a row from each element at a path. Only a few of them are in memory at a time. */
final class XMLExtractor extends TextFileExtractor implements NativeSource, JudgingSource, SampledSource
{
    use ReadsCells;
    use RejectsRecords;
    use WidensSample;

    /** Under a declared schema, this much of each file shows how it spells numbers and dates. */
    private const GLANCE_BYTES = 32 << 10;

    /** The engine may come back to the files that it has read ahead of. */
    private const MOST_LAYOUTS = 64;

    /** @var list<string> */
    private array $nodePath = [];

    private bool $hasColumns = false;

    /** Set only in an opened copy. */
    private ?Sampler $sample = null;

    /** @var array<string, Layout> by path under a declared schema, and else one for all files */
    private array $layouts = [];

    /** @param string|Path|resource $path */
    public function __construct(mixed $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        parent::__construct($path, $filesystem);
        $this->decodeFrom(Encoding::declaredInXml());
    }

    /** Gives a typed column for each attribute and child of the rows, in place of `node`. */
    public function asColumns(): self
    {
        $this->hasColumns = true;

        return $this;
    }

    /** Has no effect: the reader chooses how much it reads at a time. */
    public function withBufferSize(int $bufferSize): self
    {
        return $bufferSize < 1
            ? throw new InvalidArgumentException("The buffer size must be at least 1, but is {$bufferSize}.")
            : $this;
    }

    /** The names of elements from the root down, as in `catalog/product`. With none, the root is the one row. */
    public function withXMLNodePath(string $xmlNodePath): self
    {
        $path = $xmlNodePath === '' ? [] : explode('/', (string) preg_replace('~^/(?!/)~', '', $xmlNodePath));

        if (preg_grep('/^' . Syntax::NAME . '$/D', $path) !== $path || !mb_check_encoding($xmlNodePath, 'UTF-8')) {
            throw new InvalidArgumentException(
                Fault::show($xmlNodePath)
                    . ' is no path of XML elements. Give their names from the root down, as in "catalog/product"; XPath is not read here.',
            );
        }

        $this->nodePath = $path;

        return $this;
    }

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        $copy = parent::open($backend, $resources);
        [$copy->sample, $copy->layouts] = [null, []];

        return $copy;
    }

    /** @internal */
    public function nativeFile(SourceFile $file, Schema $body): ?NativeFile
    {
        [$input, $scanner] = [$this->input($file), new Scanner($this->nodePath, buildsTrees: false)];
        $layout = $this->layout($file)->description($body);

        try {
            $records = $scanner->records($input);
            $first = $records->valid() ? $records->current()[0] : null;
        } catch (Malformed) {
            return null;
        }

        return (
            $first === null || $layout === null || $scanner->entities->areDeclared()
                ? null
                : NativeFile::text($file->path, $input, [$first->offset, $input->size()], $layout)
        );
    }

    /**
     * @internal
     *
     * @return array{xml: !Shape::XmlExtractor}
     */
    public function nativeOptions(Schema $body, Schema $output, Criteria $criteria): array
    {
        return ['xml' => ['fields' => NativeType::fields($output), 'path' => $this->nodePath]];
    }

    /** @internal */
    public function nativeRefusal(Schema $body): ?string
    {
        $refusals = array_map(static fn(Definition $column): ?string => Layout::refusal($column->type()), $body->all());

        return match (true) {
            !$this->hasColumns => 'documents are made in PHP; asColumns() reads natively',
            count($this->nodePath) < 2 => 'the root is the one row',
            !mb_check_encoding($this->bodySchema()->names(), 'UTF-8') => 'a column name is not UTF-8',
            default => array_values(array_filter($refusals))[0] ?? null,
        };
    }

    /** @internal */
    public function readRange(SourceFile $file, ?array $range, Schema $wanted, Backend $backend): Generator
    {
        $reader = $this->reader($file, $wanted, $backend);
        [$input, $scanner] = [$this->input($file), new Scanner($this->nodePath, buildsTrees: $this->hasColumns)];

        try {
            foreach ($scanner->records($input, $range[0] ?? 0, $range[1] ?? PHP_INT_MAX) as $records) {
                yield from $this->goodRows($reader->read($records, $input->lineAt(...)));

                $input->release($scanner->settled());
            }
        } catch (Malformed $malformed) {
            throw $this->failure($file, $malformed);
        }
    }

    protected function estimateRows(int $files, ?int $bytes): ?Cardinality
    {
        return $this->sample?->budget->estimateRows($bytes);
    }

    protected function inferBody(iterable $files): Schema
    {
        if (!$this->hasColumns) {
            return new Schema(new Definition(Documents::COLUMN, new XMLType()));
        }

        $sample = $this->sampled($files, $this->inference());
        $wider = $this->isRepeatable() ? $this->widened() : null;

        if ($wider !== null && !$sample->isComplete && $sample->cells->hasOpenSpelling()) {
            $sample = $wider->ownSample();
        } else {
            $sample->cells->infer(
                $this->mayWiden(),
                $wider === null ? null : static fn(): CellSample => $wider->ownSample()->cells,
            );
        }

        $this->sample = $sample;

        return Layout::of($sample->row, $sample->cells, new Schema(), infersOthers: true)->schema();
    }

    protected function plainExtensions(): array
    {
        return ['xml'];
    }

    protected function readSetAside(SourceFile $file, array $texts, array $lines, Backend $backend): Generator
    {
        $records = array_map((new Scanner($this->nodePath))->record(...), array_values($texts), array_keys($texts));

        yield from $this->reader($file, $this->bodySchema(), $backend)->read(
            $records,
            static fn(int $offset): int => $lines[$offset],
        );

        return array_keys($texts);
    }

    protected function infersTypes(): bool
    {
        return $this->hasColumns;
    }

    private function ownSample(): Sampler
    {
        $this->bodySchema();

        return $this->opened()->sample ?? $this->sampled([], new SchemaInference());
    }

    /** @param iterable<SourceFile> $files */
    private function sampled(iterable $files, SchemaInference $inference): Sampler
    {
        $isDeclared = $this->declaredSchema() !== null;
        // A bad text is to be reported, and not to hide how the others of a declared column are spelled.
        $cells = $this->cellSample($inference, allowsRejects: $isDeclared || $this->hasRejects());
        $sample = new Sampler($cells, $inference, $this->nodePath, $this->backend()->isNative(), isOpen: $isDeclared);

        foreach ($files as $file) {
            $input = $this->input($file);

            try {
                $sample->add(
                    $input,
                    releases: $inference->sampleSize === PHP_INT_MAX && $this->isRepeatable() && !$input->isPlainFile(),
                );
            } catch (Malformed $malformed) {
                if (!$isDeclared) {
                    throw $this->failure($file, $malformed);
                }
            }

            if (!$sample->budget->wantsAnotherFile()) {
                $sample->isComplete = false;

                break;
            }
        }

        $cells->settle($sample->row->columns());

        return $sample;
    }

    private function layout(SourceFile $file): Layout
    {
        [$body, $isDeclared] = [$this->bodySchema(), $this->declaredSchema() !== null];
        $key = $isDeclared ? $file->path : '';

        if (!isset($this->layouts[$key])) {
            $sample = $isDeclared
                ? $this->sampled([$file], new SchemaInference(1, self::GLANCE_BYTES))
                : $this->ownSample();
            $declared = $isDeclared ? $body : SourceSchema::only($body, $this->typedColumns());
            $layout = Layout::of($sample->row, $sample->cells, $declared, infersOthers: !$isDeclared);
            $sample->cells->checkNames($layout->leaves());
            $this->refuseMistypedColumns($file, static fn(): array => array_keys($sample->row->fields));
            $this->layouts = [
                ...array_slice($this->layouts, -self::MOST_LAYOUTS, preserve_keys: true),
                $key => $layout,
            ];

            return $layout;
        }

        return $this->layouts[$key];
    }

    private function reader(SourceFile $file, Schema $wanted, Backend $backend): BodyReader
    {
        if (!$this->hasColumns) {
            Documents::checkSchema($this->bodySchema(), $this->uri());
        }

        $layout = $this->hasColumns ? $this->layout($file) : null;

        return new BodyReader($file->path, $layout, $this->checkedColumns($wanted), $this->placed($wanted), $backend);
    }

    private function failure(SourceFile $file, Malformed $malformed): CorruptedRecordException
    {
        [$offset, $fault] = [(int) $malformed->offset, $malformed->fault];

        return new CorruptedRecordException(
            $file->path,
            $offset,
            $offset === 0 ? 1 : $this->input($file)->lineAt($offset),
            $fault->reason,
            '',
            null,
            $fault->waysOut,
        );
    }
}
