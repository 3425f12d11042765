<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Closure;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\OpenBasedir;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Layout\Commit\ReadSet;
use Flow\ETL\IO\Layout\Listing\Entry;
use Flow\ETL\IO\Layout\Listing\Listing;
use Flow\ETL\IO\Layout\Listing\PathPattern;
use Flow\ETL\IO\Layout\Listing\Pruner;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\IO\Text\Encoding;
use Flow\ETL\IO\Text\Inputs;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\BatchSize;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\AbsentColumns;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Local\StdOutFilesystem;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\LocalDisk;
use Flow\Filesystem\Store\Store;
use Flow\Types\Type;
use Flow\Types\Type\Native\StringType;
use Generator;

/**
 * What all file formats share: finding the files, partition columns, offsets, limits and batch sizes.
 *
 * Only the copy that open() returns remembers anything about the files, so each run sees them as they are then.
 *
 * @internal
 */
abstract class FileExtractor implements FileSource, PlacedSource
{
    /** An opened copy has its own of an object store, which remembers what the plan has listed. */
    protected Store $store;

    private ?Backend $backend = null;

    private BatchSize $batchSize;

    private ?SourceSchema $columns = null;

    private ?Schema $declared = null;

    private ColumnOptions $chosen;

    private Inputs $inputs;

    private ?Listing $listing = null;

    private ?Resources $resources = null;

    /** @param string|Path|resource $path */
    public function __construct(
        mixed $path,
        protected readonly Filesystem $filesystem = new NativeLocalFilesystem(),
    ) {
        if ($filesystem instanceof StdOutFilesystem) {
            throw new InvalidArgumentException(
                'Standard output cannot be read. Read "php://stdin", with no filesystem.',
            );
        }

        $this->inputs = new Inputs(new Endpoint($path, $filesystem));
        $this->store = $this->inputs->source->store;
        $this->chosen = new ColumnOptions();
        $this->batchSize = new BatchSize(2048);
    }

    /** @internal */
    public function batchSize(): BatchSize
    {
        return $this->batchSize;
    }

    /**
     * The columns that are read from the files.
     *
     * @internal
     */
    public function bodySchema(): Schema
    {
        return $this->opened()->columns()->body;
    }

    /**
     * How far reading in PHP has come, in stored bytes.
     *
     * @internal
     *
     * @param bool $isPlain whether to count the files that need no decoding, or all the others
     */
    public function bytesRead(bool $isPlain): int
    {
        return $this->inputs->bytesRead($isPlain);
    }

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        $source = $this->backend === null ? $this->open($backend) : $this;

        foreach (Batches::ofSize($source->rows($criteria, $backend), $this->batchSize, $backend) as $rows) {
            $signal = yield $rows;

            if ($signal === Signal::STOP) {
                return;
            }
        }
    }

    /**
     * The files that pass the path filter, in reading order.
     *
     * @internal
     *
     * @return list<SourceFile>
     */
    public function files(Criteria $criteria): array
    {
        $source = $this->opened();
        $columns = $source->columns();

        return array_map(static fn(Entry $entry): SourceFile => $columns->file(
            $entry,
            $criteria->columns,
            $source->listing()->version($entry),
        ), $source->entries($criteria));
    }

    /**
     * @internal
     *
     * @param list<SourceFile> $files those that are about to be read, which an object store fetches ahead
     *
     * @return list<SourceFile> the same
     */
    public function expect(array $files): array
    {
        if ($this->store instanceof ObjectStore) {
            $this->store->expect(array_column($files, 'path'));
        }

        return $files;
    }

    public function isRepeatable(): bool
    {
        return $this->inputs->source->isRepeatable();
    }

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        $copy = clone $this;
        $copy->backend = $backend;
        $copy->resources = $resources;
        $source = $this->inputs->source;

        if ($this->store instanceof ObjectStore) {
            $copy->store = $this->store->listed($resources->memoryBytes);
            $source = new Endpoint($source->path, $copy->store);
        }

        $copy->inputs = new Inputs($source, $this->inputs->encoding);
        $copy->listing = $this->listing?->isOfOneFile() === true ? $this->listing : null;
        $copy->columns = null;

        return $copy;
    }

    public function partitionColumns(): array
    {
        return array_map(strval(...), array_keys($this->opened()->listing()->columns()));
    }

    public function partitionTypes(PartitionTypes $types): static
    {
        $this->choose()->partitionTypes = $types;

        return $this;
    }

    /** @internal Lets the run's commits know which files it has read. */
    public function reportTo(ReadSet $reads): void
    {
        $reads->add($this->listing());
    }

    public function schema(): Schema
    {
        return $this->opened()->columns()->all;
    }

    public function skipsByStatistics(): bool
    {
        return false;
    }

    public function skipsFirstRows(): bool
    {
        return false;
    }

    /**
     * The size of files on disk or in an object store. Streams and other stores are not asked.
     *
     * @internal
     *
     * @param list<SourceFile> $files
     */
    public function storedBytes(array $files): ?int
    {
        return ($this->store instanceof Disk || $this->store instanceof ObjectStore) && $this->isRepeatable()
            ? array_sum(array_map(fn(SourceFile $file): int => (int) $this->store->size($file->path), $files))
            : null;
    }

    public function uri(): string
    {
        return $this->inputs->source->path->uri();
    }

    public function withBatchSize(int $batchSize): static
    {
        if ($batchSize < 1) {
            throw new InvalidArgumentException("The batch size must be at least 1, but is {$batchSize}.");
        }

        $this->batchSize = new BatchSize($batchSize, isExact: true);

        return $this;
    }

    /** Adds the column `_input_file_uri`. */
    public function withMetadataColumns(bool $addMetadataColumns = true): static
    {
        $this->choose()->hasUri = $addMetadataColumns;

        return $this;
    }

    /** @internal */
    public function withPlaces(): static
    {
        $copy = clone $this;
        $copy->choose()->hasPlaces = true;

        return $copy;
    }

    /** @internal Whether its reader gives each row's offset and line. */
    public function countsLines(): bool
    {
        return false;
    }

    protected function hasPlaces(): bool
    {
        return $this->chosen->hasPlaces;
    }

    public function withSchema(Schema $schema): static
    {
        $this->declared = $schema;
        $this->columns = null;

        return $this;
    }

    /**
     * Declares the types of some columns, and leaves the others as they are found.
     *
     * @param array<array-key, Type<mixed>|string> $types by column
     */
    public function withTypes(array $types): static
    {
        $given = ColumnTypes::of($types, $this->chosen->types);
        $this->choose()->types = $given;

        return $this;
    }

    /** @return list<string> the columns named in withTypes() */
    protected function typedColumns(): array
    {
        return $this->chosen->types?->names() ?? [];
    }

    /** A copy that reads one listed file, without the files appended beside it. */
    protected function only(SourceFile $file): static
    {
        $copy = clone $this;
        $copy->listing = Listing::ofFile(Path::from($file->path), $file->version, $this->store);

        return $copy;
    }

    /** What a file starts with, if a directory also stands for such files that have no extension. */
    protected function signature(): ?string
    {
        return null;
    }

    /** The backend that this copy was opened for. */
    protected function backend(): Backend
    {
        return $this->backend ?? new PhpBackend();
    }

    protected function decodeFrom(Encoding $encoding): void
    {
        $this->inputs = new Inputs($this->inputs->source, $encoding);
    }

    /**
     * A declared column that is nullable may be absent, so a mistyped one would be all null. The first file that is
     * read tells, and only then is it looked at.
     *
     * @param Closure(): array<array-key, int|string> $namesInFile
     */
    protected function refuseMistypedColumns(SourceFile $file, Closure $namesInFile): void
    {
        $columns = $this->opened()->columns();

        if ($this->declared === null || $columns->areNamesChecked) {
            return;
        }

        $columns->areNamesChecked = true;
        $nullable = array_filter($columns->body->all(), static fn(Definition $column): bool => $column->isNullable());
        $found = $nullable === [] ? $columns->body->names() : $namesInFile();

        if (array_diff($columns->body->names(), $found) !== []) {
            AbsentColumns::inSource(
                $columns->body,
                array_diff($found, array_diff($this->declared->names(), $columns->body->names())),
                "\"{$file->path}\"",
            );
        }
    }

    /** The schema given to withSchema(), with any partition columns that it names. */
    protected function declaredSchema(): ?Schema
    {
        return $this->declared;
    }

    /** @return list<string> without the dot: the files that a directory stands for, or none for all */
    abstract protected function extensions(): array;

    /**
     * The columns in the files. Partition columns among them are taken out afterwards.
     *
     * @param iterable<SourceFile> $files without constants, and listed only as far as they are taken
     */
    abstract protected function inferBody(iterable $files): Schema;

    /** The bytes of the files, unpacked and decoded. */
    protected function inputs(): Inputs
    {
        return $this->opened()->inputs;
    }

    /** This source if it is open, or else a copy that is. */
    protected function opened(): static
    {
        return $this->backend === null ? $this->open(new PhpBackend()) : $this;
    }

    /**
     * @param Schema $wanted some of the body columns, in their order; with none, batches still carry a count
     *
     * @return Generator<int, Rows>
     */
    abstract protected function readFile(SourceFile $file, Schema $wanted, Backend $backend): Generator;

    protected function resources(): Resources
    {
        return $this->resources ?? new Resources();
    }

    /** @return Generator<int, Rows> all that the criteria ask for, in batches of any size */
    protected function rows(Criteria $criteria, Backend $backend): Generator
    {
        return Batches::window($this->read($criteria, $backend), $criteria->offset, $criteria->limit);
    }

    /** Whether the files record their types, so that a partition column stored in them need not be a string. */
    protected function storesTypes(): bool
    {
        return false;
    }

    /** The options to change: a copy, since the copies of this source share theirs. */
    private function choose(): ColumnOptions
    {
        $this->columns = null;

        return $this->chosen = clone $this->chosen;
    }

    private function columns(): SourceSchema
    {
        if ($this->columns !== null) {
            return $this->columns;
        }

        $this->listing()->leaveOut([]);
        $stored = $this->declaredSchema() ?? $this->inferBody($this->firstFiles());
        $this->listing()->leaveOut($this->shadowedColumns($stored));
        $names = $this->partitionColumns();
        $this->chosen->partitionTypes->assertWithin($names, $this->uri());
        $stored = $this->chosen->types?->apply($stored, $names) ?? $stored;

        // A declared type wins over partitionTypes(), which wins over the type in a file.
        $typed = $this->declared !== null
            ? $names
            : array_values(array_filter(
                $names,
                fn(string $name): bool => $this->storesTypes() && $this->chosen->partitionTypes->get($name) === null,
            ));
        $known = SourceSchema::only($stored, $typed);
        $partitions = (new PartitionColumns($this->filesystem))->declare(
            $known,
            $this->listing()->columns(),
            $this->chosen->partitionTypes,
        );
        $partitions = new Schema(...array_map(fn(Definition $column): Definition => $known->has($column->name())
            || $this->chosen->partitionTypes->get($column->name()) !== null
                ? $column
                : new Definition(
                    $column->name(),
                    new StringType(misordering: $this->listing()->misordering($column->name())),
                    $column->isNullable(),
                ), $partitions->all()));
        $partitions = $this->chosen->types?->apply($partitions, $stored->names()) ?? $partitions;

        return $this->columns = new SourceSchema($stored, $partitions, $this->chosen->hasUri, $this->chosen->hasPlaces);
    }

    /** @return list<Entry> */
    private function entries(Criteria $criteria): array
    {
        return $this->listing()->files(
            $criteria->pathFilter === null ? null : new Pruner($criteria->pathFilter, $this->columns()->partitions),
        );
    }

    /** @return Generator<int, SourceFile> */
    private function firstFiles(): Generator
    {
        foreach ($this->listing()->lazily() as $entry) {
            yield new SourceFile($entry->path, [], $entry->partitions, $this->listing()->version($entry));
        }
    }

    private function listing(): Listing
    {
        if ($this->listing !== null) {
            return $this->listing;
        }

        $isNative = $this->backend()->isNative() && $this->store instanceof LocalDisk && !OpenBasedir::isSet();

        return $this->listing = new Listing(
            PathPattern::parse($this->inputs->source->path, $this->store, $this->extensions(), $this->signature()),
            $this->store,
            $isNative ? $this->resources()->threads : null,
        );
    }

    /** @return Generator<int, Rows> */
    private function read(Criteria $criteria, Backend $backend): Generator
    {
        $output = SourceSchema::only($this->schema(), $criteria->columns);
        $wanted = SourceSchema::only($this->bodySchema(), $criteria->columns);

        foreach ($this->expect($this->files($criteria)) as $file) {
            foreach ($this->readFile($file, $wanted, $backend) as $rows) {
                yield SourceSchema::complete($rows, $file, $output, $backend);
            }
        }
    }

    /**
     * A fixed folder such as `region=eu` may be there by chance, so it does not hide a column of the files.
     *
     * @return list<string>
     */
    private function shadowedColumns(Schema $stored): array
    {
        $names = array_filter(
            array_map(strval(...), array_keys($this->listing()->pattern->rootPartitions())),
            fn(string $name): bool => $stored->has($name) && $this->chosen->partitionTypes->get($name) === null,
        );

        if ($names === [] || $this->declared === null) {
            return array_values($names);
        }

        $undeclared = $this->open($this->backend(), $this->resources());
        $undeclared->declared = null;

        try {
            return array_values(array_filter($names, $undeclared->inferBody($undeclared->firstFiles())->has(...)));
        } catch (Exception) {
            // Files that only a declared schema can read do not name their columns.
            return [];
        }
    }
}
