<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Parquet\IO\Extractor;

use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\SampledSource;
use Flow\ETL\IO\Extractor\SchemaUnion;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\IO\Format\BinaryFileExtractor;
use Flow\ETL\IO\Format\FileScan;
use Flow\ETL\IO\Format\HasNativeHandle;
use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\Native\Description\ExpressionEncoder;
use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\IO\RowCaster;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Extension;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\Pieces;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Native\ParquetExtractor as NativeParquetExtractor;
use Flow\Native\Shape;
use Flow\Parquet\Binary\ByteOrder;
use Flow\Parquet\Options;
use Generator;

/** Reads Parquet files, matching their columns by name. The extension decodes them on every backend. */
final class ParquetExtractor extends BinaryFileExtractor implements HasNativeHandle, SampledSource
{
    /** The decoder recurses for each level, on a stack of fixed size. */
    private const DEEPEST = 256;

    /** In an object store, the rows of more files are not counted for an estimate. */
    private const MOST_COUNTED = 64;

    /** @var list<string> */
    private array $columns = [];

    private int $offset = 0;

    private bool $unionByName = false;

    private bool $samplesEveryFile = false;

    private Limits $limits;

    /** Of the files that gave the schema, unless it is declared. */
    private ?SchemaUnion $union = null;

    /** @var array<string, int> by path, the rows of those files */
    private array $counts = [];

    /** @var ?array{?RemoteFiles} set once it is known whether this plan reads by ranges */
    private ?array $remote = null;

    /** @internal */
    public function __construct(string|Path $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        Extension::require('Reading Parquet');
        parent::__construct($path, $filesystem);
        $this->limits = new Limits();
    }

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        $copy = parent::open($backend, $resources);
        $copy->remote = null;

        return $copy;
    }

    /** @internal */
    public function widened(): ?static
    {
        if (!$this->isInferred() || $this->unionByName || $this->samplesEveryFile) {
            return null;
        }

        $copy = clone $this;
        $copy->samplesEveryFile = true;

        return $copy;
    }

    /** Takes the schema from all files at once. A column whose types have nothing in common is read as text. */
    public function unionByName(bool $union = true): self
    {
        $this->unionByName = $union;

        return $this;
    }

    public function withByteOrder(ByteOrder $byteOrder): self
    {
        return $byteOrder === ByteOrder::LITTLE_ENDIAN
            ? $this
            : throw new InvalidArgumentException('Parquet files are always little-endian. Leave the byte order out.');
    }

    /** @param list<string> $columns in the order wanted, or none for all */
    public function withColumns(array $columns): self
    {
        $this->columns = $columns;

        return $this;
    }

    /** There is one engine, so this has no effect. */
    public function withEngine(?object $engine): self
    {
        return $this;
    }

    /** The most columns in a file, counting each field of a structure; 32,768 by default. */
    public function withMaxColumns(int $maxColumns): self
    {
        $this->limits = $this->limits->with('columns', $maxColumns, __FUNCTION__);

        return $this;
    }

    /** How many levels of lists, maps and structures a column may have; 64 by default. */
    public function withMaxDepth(int $maxDepth): self
    {
        $this->limits = $this->limits->with('depth', $maxDepth, __FUNCTION__, self::DEEPEST);

        return $this;
    }

    /** The largest footer; 256 MiB by default. */
    public function withMaxFooterBytes(int $maxFooterBytes): self
    {
        $this->limits = $this->limits->with('footer_bytes', $maxFooterBytes, __FUNCTION__);

        return $this;
    }

    /** The largest page, once unpacked; 1 GiB by default. */
    public function withMaxPageBytes(int $maxPageBytes): self
    {
        $this->limits = $this->limits->with('page_bytes', $maxPageBytes, __FUNCTION__);

        return $this;
    }

    /** Skips this many rows, counted over all files, as `offset()` right after the read does. */
    public function withOffset(int $offset): self
    {
        if ($offset < 0) {
            throw new InvalidArgumentException("The offset cannot be negative, but is {$offset}.");
        }

        $this->offset = $offset;

        return $this;
    }

    /** All options are the writer's, so this has no effect. */
    public function withOptions(Options $options): self
    {
        return $this;
    }

    /** @internal */
    public function skipsByStatistics(): bool
    {
        return $this->isLocal() || $this->remote() !== null;
    }

    /** @internal */
    public function skipsFirstRows(): bool
    {
        return $this->offset > 0;
    }

    public function statistics(): Statistics
    {
        if (!$this->skipsByStatistics()) {
            return new Statistics();
        }

        if (!$this->isLocal() && $this->opened() !== $this) {
            return $this->opened()->statistics();
        }

        $paths = array_column($this->files(new Criteria(columns: [])), 'path');
        $known = array_intersect_key($this->counts, array_flip($paths));
        $rows = array_sum($known);
        $bytes = array_sum(array_map(
            fn(string $path): int => $this->remote()?->size($path) ?? (int) $this->store->size($path),
            $paths,
        ));

        if (!$this->isLocal() && (count($paths) - count($known)) > self::MOST_COUNTED) {
            return new Statistics(size: Cardinality::exact($bytes));
        }

        foreach ($this->footers(array_values(array_diff($paths, array_keys($known)))) as $footer) {
            $rows += $footer->rows;
        }

        return new Statistics(Cardinality::exact(max(0, $rows - $this->offset)), Cardinality::exact($bytes));
    }

    public function appliesOffset(): bool
    {
        return true;
    }

    /** @internal */
    public function nativeFile(SourceFile $file, Schema $body): NativeFile
    {
        $this->refuseMistypedColumns($file, fn(): array => $this->footers([$file->path])->current()?->names() ?? []);

        return $this->remote()?->file($file->path) ?? parent::nativeFile($file, $body);
    }

    public function nativeRefusal(Schema $body): ?string
    {
        return $this->remote() === null ? parent::nativeRefusal($body) : null;
    }

    /** @internal */
    public function nativeHandle(string $options): object
    {
        return NativeParquetExtractor::planned($options);
    }

    /** @return array{parquet: !Shape::ParquetReadOptions} */
    public function nativeOptions(Schema $body, Schema $output, Criteria $criteria): array
    {
        $conjuncts = [];

        foreach ($criteria->conjuncts as $conjunct) {
            try {
                $conjuncts[] = ExpressionEncoder::encode($conjunct);
            } catch (NoKernel) {
                // It skips nothing then, and the filter after the source still applies it.
                continue;
            }
        }

        /** @var !Shape::ParquetLimits $limits */
        $limits = $this->limits->values;

        return ['parquet' => [
            'fields' => NativeType::fields($output),
            'conjuncts' => $conjuncts,
            'offset' => $this->withOwnOffset($criteria)->offset,
            'limit' => $criteria->limit,
            'limits' => $limits,
            'known_names' => $this->knownNames(),
            'is_inferred' => $this->isInferred(),
        ]];
    }

    /**
     * Reads a file whose columns the engine cannot widen to the schema, or that it cannot open: in its own types, and
     * then casts them.
     *
     * @return Generator<int, Rows>
     */
    protected function readFile(SourceFile $file, Schema $wanted, Backend $backend): Generator
    {
        $footer = $this->footers([$file->path])->current() ?? throw SourcePathException::missingFile($file->path);
        $this->refuseMistypedColumns($file, $footer->names(...));
        $copy = $this->remote() === null ? $this->localCopy($file->path) : null;
        $stored = $footer->schema($wanted->names(), withZones: $this->isInferred());
        $union = $this->isInferred() ? $this->union : null;
        $pinned = $copy === null
            ? new SourceFile($file->path, version: $this->isLocal() ? $this->version($file) : null)
            : new SourceFile($copy->path);

        if ($union === null) {
            $stored->requireColumnsOf($wanted);
        } else {
            $union->check($stored, $wanted, $this->knownNames(), $this->typedColumns());
        }

        $alone = ($this->remote() === null
            ? new self($pinned->path)
            : new self($pinned->path, $this->filesystem))->only($pinned);
        $alone->limits = $this->limits;
        $alone = $alone->withSchema($stored->filled())->open($backend, $this->resources());
        $alone->remote = [$this->remote()];
        $caster = new RowCaster($wanted, $backend, "Cannot read \"{$file->path}\".");

        try {
            foreach ($alone->rows(new Criteria(columns: $stored->filled()->names()), $backend) as $rows) {
                foreach ($union === null ? $caster->cast($rows) : SchemaUnion::watch($caster->cast($rows)) as $cast) {
                    yield $cast;
                }
            }
        } catch (InvalidFileFormatException $failure) {
            throw $copy?->renamed($failure) ?? $failure;
        }
    }

    protected function declaredSchema(): ?Schema
    {
        $declared = parent::declaredSchema();

        return $declared === null ? null : $this->chosen($declared, $declared->names());
    }

    protected function extensions(): array
    {
        return ['parquet', 'parq', 'pq'];
    }

    protected function inferBody(iterable $files): Schema
    {
        $union = new SchemaUnion($this->unionByName);
        [$this->union, $this->counts] = [$union, []];
        $wanted = $this->columns === [] ? null : [...$this->columns, ...$this->partitionColumns()];
        $available = null;

        foreach ($this->sampleAndRest($files) as $paths) {
            foreach ($this->footers($paths) as $footer) {
                $union->add($footer->schema($wanted));
                $this->counts[$footer->path] = $footer->rows;
                $available = array_values(array_unique([...($available ?? []), ...$footer->names()]));
            }

            // A chosen column may be in later files only.
            if (
                array_diff($this->columns, $available ?? [], $wanted === null ? [] : $this->partitionColumns()) === []
            ) {
                break;
            }
        }

        return $this->chosen(
            $union->schema(),
            $available ?? throw InferredSchemaException::emptySource("\"{$this->uri()}\""),
        );
    }

    /** @return Generator<int, Rows> */
    protected function rows(Criteria $criteria, Backend $backend): Generator
    {
        $scan = FileScan::of($this, $criteria);

        if (is_string($scan)) {
            yield from parent::rows($this->withOwnOffset($criteria), $backend);

            return;
        }

        foreach ((new Run($scan, [], $this->resources()))->batches($scan->output) as $rows) {
            foreach ($backend->isNative() ? [$rows] : Pieces::of($rows) as $piece) {
                yield $piece->adoptedBy($backend);
            }
        }
    }

    protected function signature(): string
    {
        return 'PAR1';
    }

    protected function storesTypes(): bool
    {
        return true;
    }

    /**
     * @param list<string> $paths
     *
     * @return Generator<int, Footer>
     */
    private function footers(array $paths): Generator
    {
        if ($this->isLocal()) {
            yield from Footer::read($paths, $this->resources()->threads, $this->limits);

            return;
        }

        $remote = $this->remote();

        if ($remote !== null) {
            yield from $remote->footers($paths, $this->limits);

            return;
        }

        foreach ($paths as $path) {
            $copy = $this->localCopy($path);

            try {
                foreach (Footer::read([$copy->path ?? $path], 1, $this->limits) as $footer) {
                    yield $footer->named($path);
                }
            } catch (InvalidFileFormatException $failure) {
                throw $copy?->renamed($failure) ?? $failure;
            }
        }
    }

    private function isInferred(): bool
    {
        return parent::declaredSchema() === null;
    }

    /** @return ?list<string> the only columns that a file may have; null if the user said which to take */
    private function knownNames(): ?array
    {
        return $this->isInferred() && $this->columns === [] ? $this->schema()->names() : null;
    }

    private function remote(): ?RemoteFiles
    {
        return $this->isLocal() ? null : ($this->remote ??= [RemoteFiles::of($this->store, $this->uri())])[0];
    }

    private function withOwnOffset(Criteria $criteria): Criteria
    {
        $offset = $this->offset + min($criteria->offset, PHP_INT_MAX - $this->offset);

        return new Criteria($criteria->limit, $offset, $criteria->columns, $criteria->conjuncts, $criteria->pathFilter);
    }

    /**
     * @param iterable<SourceFile> $files
     *
     * @return Generator<int, list<string>> the paths of the files that give the schema, and then those of any others
     */
    private function sampleAndRest(iterable $files): Generator
    {
        $paths = [];
        $left = $this->unionByName || $this->samplesEveryFile ? PHP_INT_MAX : SchemaInference::SAMPLE_FILES;

        foreach ($files as $file) {
            if ($this->isLocal()) {
                $this->version($file);
            }

            $paths[] = $file->path;

            if (--$left === 0) {
                yield $paths;
                $paths = [];
            }
        }

        yield $paths;
    }

    /**
     * The columns given to withColumns() in their order, and then any partition columns, which keep their types.
     *
     * @param list<string> $available for the error about an unknown column
     */
    private function chosen(Schema $schema, array $available): Schema
    {
        if ($this->columns === []) {
            return $schema;
        }

        $partitions = $this->partitionColumns();
        $names = [
            ...array_unique(array_diff($this->columns, $partitions)),
            ...array_filter($partitions, $schema->has(...)),
        ];

        return new Schema(...array_map(
            static fn(string $name): Definition => (
                $schema->findDefinition($name) ?? throw SchemaDefinitionNotFoundException::named($name, $available)
            ),
            $names,
        ));
    }
}
