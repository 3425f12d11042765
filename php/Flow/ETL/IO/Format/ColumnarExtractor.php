<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Exception\SourcePathException;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\SampledSource;
use Flow\ETL\IO\Extractor\SchemaUnion;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\RowCaster;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Path\Address;
use Generator;

/**
 * What the readers of Parquet and Arrow share: the files store their types, their columns match by name, and the
 * extension decodes them on every backend.
 *
 * @internal
 */
abstract class ColumnarExtractor extends BinaryFileExtractor implements SampledSource
{
    /** @var list<string> */
    private array $columns = [];

    private bool $unionByName = false;

    private bool $samplesEveryFile = false;

    /** Of the files that gave the schema, unless it is declared. */
    private ?SchemaUnion $union = null;

    /** @var array<string, int> by path, the rows of those files */
    protected array $counts = [];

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
    public function unionByName(bool $union = true): static
    {
        $this->unionByName = $union;

        return $this;
    }

    /** @param list<string> $columns in the order wanted, or none for all */
    public function withColumns(array $columns): static
    {
        $this->columns = $columns;

        return $this;
    }

    /** @internal */
    public function nativeFile(SourceFile $file, Schema $body): NativeFile
    {
        $this->refuseMistypedColumns($file, fn(): array => $this->footers([$file->path])->current()?->names() ?? []);

        return $this->located($file) ?? parent::nativeFile($file, $body);
    }

    public function appliesOffset(): bool
    {
        return true;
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
        $copy = $this->localCopy($file->path);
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

        $alone = $this->alone($pinned, $stored->filled(), $backend);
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

        return is_string($scan)
            ? parent::rows($this->withOwnOffset($criteria), $backend)
            : $this->scanned($scan, $backend);
    }

    protected function storesTypes(): bool
    {
        return true;
    }

    /**
     * @param list<string> $paths of local files
     *
     * @return list<string> what each says of itself, or its error, in JSON
     */
    abstract protected function describe(array $paths, int $threads): array;

    /** An open source of just that file, with the limits of this one. */
    abstract protected function alone(SourceFile $file, Schema $stored, Backend $backend): self;

    /** Null unless the engine reads the file where it is, off the local disk. */
    protected function located(SourceFile $file): ?NativeFile
    {
        return null;
    }

    /** For a format whose reader has an offset of its own. */
    protected function withOwnOffset(Criteria $criteria): Criteria
    {
        return $criteria;
    }

    /**
     * @param list<string> $paths
     *
     * @return Generator<int, Footer>
     */
    protected function footers(array $paths): Generator
    {
        // In portions, so that a large dataset neither fills memory nor keeps signal handlers waiting.
        foreach (array_chunk($paths, $this->isLocal() ? 256 : 1) as $portion) {
            $copy = $this->localCopy($portion[0]);

            try {
                foreach ($this->describe(
                    $copy === null ? $portion : [$copy->path],
                    $this->resources()->threads,
                ) as $position => $json) {
                    yield Footer::described($copy === null ? $portion[$position] : Address::shown($copy->name), $json);
                }
            } catch (InvalidFileFormatException $failure) {
                throw $copy?->renamed($failure) ?? $failure;
            }
        }
    }

    /** @param list<string> $paths */
    protected function rowsIn(array $paths): int
    {
        $known = array_intersect_key($this->counts, array_flip($paths));
        $rows = array_sum($known);

        foreach ($this->footers(array_values(array_diff($paths, array_keys($known)))) as $footer) {
            $rows += $footer->rows;
        }

        return $rows;
    }

    protected function isInferred(): bool
    {
        return parent::declaredSchema() === null;
    }

    /** @return ?list<string> the only columns that a file may have; null if the user said which to take */
    protected function knownNames(): ?array
    {
        return $this->isInferred() && $this->columns === [] ? $this->schema()->names() : null;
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
