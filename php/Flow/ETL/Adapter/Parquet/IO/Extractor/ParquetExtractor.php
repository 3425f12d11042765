<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Parquet\IO\Extractor;

use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\IO\Extractor\FileMatch;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\IO\Native\NativeSource;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\IO\RowCaster;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Extension;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;
use Flow\Parquet\ByteOrder;
use Flow\Parquet\Options;
use Generator;

/** Reads Parquet files, matching their columns by name. The extension decodes them on every backend. */
final class ParquetExtractor extends FileExtractor implements NativeSource
{
    /** The files whose footers give the schema, unless all do. */
    private const FIRST_FILES = 10;

    /** The decoder recurses for each level, on a stack of fixed size. */
    private const DEEPEST = 256;

    /** @var list<string> */
    private array $columns = [];

    private int $offset = 0;

    private bool $unionByName = false;

    private Limits $limits;

    /** @internal */
    public function __construct(string|Path $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        Extension::require('Reading Parquet');
        parent::__construct($path, $filesystem);
        $this->limits = new Limits();

        if (!$this->path->isLocal()) {
            throw new InvalidArgumentException(
                "Parquet is read from local files only. Copy \"{$this->uri()}\" to disk first.",
            );
        }
    }

    /** Takes the columns of all files, and gives null where a file lacks one. */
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
        return true;
    }

    /** @internal */
    public function skipsFirstRows(): bool
    {
        return $this->offset > 0;
    }

    public function statistics(): Statistics
    {
        $paths = array_column($this->files(new Criteria(columns: [])), 'path');
        [$rows, $bytes] = [0, 0];

        foreach (Footer::read($paths, $this->resources()->threads, $this->limits) as $footer) {
            $rows += $footer->rows;
            $bytes += (int) filesize($footer->path);
        }

        return new Statistics(Cardinality::exact(max(0, $rows - $this->offset)), Cardinality::exact($bytes));
    }

    /** @internal */
    public function nativeScan(Criteria $criteria): ParquetScan
    {
        $offset = $this->offset + min($criteria->offset, PHP_INT_MAX - $this->offset);

        return new ParquetScan(
            $this,
            new Criteria($criteria->limit, $offset, $criteria->columns, $criteria->conjuncts, $criteria->pathFilter),
            $this->limits,
        );
    }

    /**
     * @internal
     *
     * @return ?list<string> the columns that every file must have, and no others; null if the user said which to take
     */
    public function expectedNames(): ?array
    {
        return $this->unionByName || $this->columns !== [] || $this->declaredSchema() !== null
            ? null
            : $this->bodySchema()->names();
    }

    /**
     * Reads a file whose columns the engine cannot widen to the schema: in their own types, and then casts them.
     *
     * @internal
     *
     * @return Generator<int, Rows>
     */
    public function readFile(SourceFile $file, Schema $wanted, Backend $backend): Generator
    {
        $footer = Footer::read(
            [$file->path],
            1,
            $this->limits,
        )->current() ?? throw SourcePathException::missingFile($file->path);
        $own = $footer->schema($wanted->names());
        $match = new FileMatch(
            $footer->path,
            $footer->names(),
            $wanted,
            'Read the columns of all files with unionByName(), or choose them with withColumns() or withSchema().',
        );
        $match->requireColumns($this->expectedNames(), $this->schema()->names());

        if ($this->declaredSchema() === null && !$this->unionByName) {
            $match->refuseOtherTypes($own);
        }

        $alone = new self($file->path, $this->filesystem);
        $alone->limits = $this->limits;
        $alone = $alone->withSchema($own)->open($backend, $this->resources());
        $caster = new RowCaster($wanted, $backend, "Cannot read \"{$file->path}\".");

        foreach ($alone->rows(new Criteria(columns: $own->names()), $backend) as $rows) {
            foreach ($caster->cast($rows) as $cast) {
                yield $cast;
            }
        }
    }

    protected function declaredSchema(): ?Schema
    {
        $declared = parent::declaredSchema();

        return $declared === null ? null : $this->chosen($declared, $declared->names());
    }

    protected function extensions(): array
    {
        return ['parquet'];
    }

    protected function inferBody(iterable $files): Schema
    {
        $paths = [];

        foreach ($files as $file) {
            if (array_push($paths, $file->path) === self::FIRST_FILES && !$this->unionByName) {
                break;
            }
        }

        $merged = null;
        $available = [];

        foreach (Footer::read($paths, $this->resources()->threads, $this->limits) as $footer) {
            $schema = $footer->schema($this->columns === [] ? null : [...$this->columns, ...$this->partitionColumns()]);
            $available = array_values(array_unique([...$available, ...$footer->names()]));
            $merged = match (true) {
                $merged === null => $schema,
                $this->unionByName => $merged->merge($schema),
                default => FileMatch::widen($merged, $schema),
            };
        }

        $merged ??= throw InferredSchemaException::emptySource("\"{$this->uri()}\"");

        return $this->chosen($merged, $available);
    }

    /** @return Generator<int, Rows> */
    protected function rows(Criteria $criteria, Backend $backend): Generator
    {
        $scan = $this->nativeScan($criteria);

        foreach ((new Run($scan, [], $this->resources()))->batches($scan->output) as $rows) {
            yield $rows->adoptedBy($backend);
        }
    }

    protected function storesTypes(): bool
    {
        return true;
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
