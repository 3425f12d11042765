<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Files;

use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Adapter\Delta\Protocol\DataFile;
use Flow\ETL\Adapter\Delta\Protocol\DeletionVector;
use Flow\ETL\Adapter\Delta\Protocol\Metadata;
use Flow\ETL\Adapter\Delta\Protocol\PartitionValues;
use Flow\ETL\Foundation\Exception\InvalidFileFormatException;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Places;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\IO\Extractor\SourceSchema;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\IO\Format\BinaryFileExtractor;
use Flow\ETL\IO\Format\FileScan;
use Flow\ETL\IO\Format\LocalCopy;
use Flow\ETL\IO\Format\NativeFile;
use Flow\ETL\IO\Layout\Commit\ReadSet;
use Flow\ETL\IO\Layout\Listing\Entry;
use Flow\ETL\IO\Layout\Listing\Pruner;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Filesystem\Exception\RuntimeException as StoreException;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\Address;
use Flow\Native\Shape;
use Flow\Types\Type\Native\StringType;
use Generator;

/**
 * Reads data files in the columns of their table. The extension decodes them on every backend.
 *
 * @internal
 */
abstract class TableScan extends BinaryFileExtractor
{
    /** The column that tells each row's file, if one is wanted. */
    protected ?string $uriColumn = null;

    /** @var ?array{SourceFile, LocalCopy} the one file that this copy reads, from a store that the engine cannot open */
    private ?array $fetched = null;

    /** @var array<string, DataFile> by path, those that files() has given */
    private array $listed = [];

    protected function __construct(
        protected readonly Folder $folder,
    ) {
        parent::__construct($folder->path, $folder->filesystem);
    }

    public function appliesOffset(): bool
    {
        return true;
    }

    /** With the partition columns, which keep their places. */
    public function bodySchema(): Schema
    {
        return $this->opened()->table()->schema()->gracefulRemove(...$this->addedColumns()->names());
    }

    public function files(Criteria $criteria): array
    {
        if ($this->fetched !== null) {
            return [$this->fetched[0]];
        }

        $source = $this->opened();
        [$table, $entries, $files] = [$source->table(), [], []];
        $columns = new SourceSchema(
            new Schema(),
            SourceSchema::only($table->schema(), $table->partitionColumns()),
            false,
            $this->hasPlaces(),
        );
        $condition = $criteria->conjuncts === [] ? null : new All(...$criteria->conjuncts);

        foreach ($source->dataFiles() as $file) {
            $path = $this->folder->path($this->folder->resolve($file->uri));
            $source->listed[$path] = $file;
            $entries[] = new Entry($path, 0, PartitionValues::of($table, $file));
        }

        foreach ($criteria->pathFilter === null
            ? $entries
            : (new Pruner($criteria->pathFilter, $columns->partitions))->files($entries) as $entry) {
            if ($condition === null || (new Skipping($table, $source->listed[$entry->path]))->mayBe($condition)) {
                $uri = $this->uriColumn === null ? [] : [$this->uriColumn => Path::from($entry->path)->uri()];
                $files[] = new SourceFile(
                    $entry->path,
                    $uri + $columns->file($entry, $criteria->columns, null)->constants,
                    $entry->partitions,
                );
            }
        }

        return $files;
    }

    /** @internal */
    public function nativeFile(SourceFile $file, Schema $body): NativeFile
    {
        $stored = $this->listed[$file->path];

        if ($this->store instanceof ObjectStore) {
            $this->store->assume($file->path, $stored->size);
        } elseif (!$this->store->exists($file->path)) {
            throw TableException::unsupported(
                'read',
                $this->folder->uri,
                "its file \"{$this->folder->resolve($stored->uri)}\" is gone. A version cannot be read once vacuum() has removed its files",
            );
        }

        $copy = $this->fetched[1]->path ?? null;
        $native = match (true) {
            $this->store instanceof ObjectStore => NativeFile::remote(
                Address::shown($file->path),
                $this->store->address($file->path),
            ),
            $copy === null => parent::nativeFile($file, $body),
            default => NativeFile::binary($copy, $this->version(new SourceFile($copy))),
        };

        return NativeFile::described(
            [
                ...$native->details,
                'deleted' => $stored->deletions === null
                    ? null
                    : base64_encode($this->bitmap($stored, $stored->deletions)),
            ],
            array_map(static fn(string $name): array => (
                array_key_exists($name, $file->partitions)
                    ? ['constant' => NativeType::constant($file->constants[$name])]
                    : ['body' => null]
            ), $body->names()),
        );
    }

    /**
     * @internal
     *
     * @return array{parquet: !Shape::ParquetReadOptions}
     */
    public function nativeOptions(Schema $body, Schema $output, Criteria $criteria): array
    {
        $table = $this->opened()->table();

        return [
            'parquet' => [
                'fields' => [
                    ...array_map(static fn(string $name): array => $table->fields[$name]->native(), $body->names()),
                    ...array_slice(NativeType::fields($output), $body->count()),
                ],
                'conjuncts' => self::hints($criteria),
                'offset' => $criteria->offset,
                'limit' => $criteria->limit,
                'is_inferred' => false,
                'table' => $table->mapping === 'id' ? 'id' : 'name',
            ],
        ];
    }

    /** @internal */
    public function nativeRefusal(Schema $body): ?string
    {
        return $this->fetched !== null || $this->store instanceof ObjectStore ? null : parent::nativeRefusal($body);
    }

    public function partitionColumns(): array
    {
        return $this->opened()->table()->partitionColumns();
    }

    /** @internal */
    public function reportTo(ReadSet $reads): void {}

    public function schema(): Schema
    {
        return new Schema(...$this->bodySchema()->all(), ...$this->addedColumns()->all());
    }

    /** @internal */
    public function skipsByStatistics(): bool
    {
        return true;
    }

    public function statistics(): Statistics
    {
        $files = $this->opened()->dataFiles();
        $rows = array_map(static fn(DataFile $file): ?int => $file->rows(), $files);

        return new Statistics(
            in_array(null, $rows, true) ? null : Cardinality::exact(max(0, array_sum(array_map(intval(...), $rows)))),
            Cardinality::exact(max(0, (int) array_sum(array_column($files, 'size')))),
        );
    }

    /** @internal */
    public function storedBytes(array $files): ?int
    {
        return array_sum(array_map(fn(SourceFile $file): int => $this->listed[$file->path]->size, $files));
    }

    /** @return list<DataFile> */
    abstract protected function dataFiles(): array;

    abstract protected function table(): Metadata;

    protected function extensions(): array
    {
        return ['parquet'];
    }

    protected function inferBody(iterable $files): Schema
    {
        return $this->bodySchema();
    }

    /** @return Generator<int, Rows> */
    protected function readFile(SourceFile $file, Schema $wanted, Backend $backend): Generator
    {
        // A file that the engine can open comes here only if the engine has declined it.
        $copy = $this->nativeRefusal($wanted) === null ? null : $this->localCopy($file->path);
        $alone = clone $this;
        $alone->fetched = [
            $file,
            $copy ?? throw TableException::damaged(
                $this->folder->uri,
                'the columns of "' . Address::shown($file->path) . '" do not have the types, or the ids, of its schema',
            ),
        ];

        try {
            yield from $alone->rows(new Criteria(columns: $wanted->names()), $backend);
        } catch (InvalidFileFormatException $failure) {
            throw $copy->renamed($failure);
        }
    }

    /** @return Generator<int, Rows> */
    protected function rows(Criteria $criteria, Backend $backend): Generator
    {
        $scan = FileScan::of($this, $criteria);

        return is_string($scan) ? parent::rows($criteria, $backend) : $this->scanned($scan, $backend);
    }

    private function addedColumns(): Schema
    {
        return new Schema(
            ...$this->uriColumn === null ? [] : [new Definition($this->uriColumn, new StringType())],
            ...$this->hasPlaces() ? Places::columns() : [],
        );
    }

    private function bitmap(DataFile $file, DeletionVector $deletions): string
    {
        $read = fn(string $uri, int $length, int $offset): string => $this->folder
            ->store
            ->open($this->folder->path($this->folder->resolve($uri)))
            ->read($length, $offset);

        try {
            return (
                $deletions->bitmap($read) ?? throw TableException::damaged(
                    $this->folder->uri,
                    "the deletion vector of \"{$file->uri}\" is not whole",
                )
            );
        } catch (StoreException $failure) {
            throw TableException::failed('read a deletion vector of', $this->folder->uri, $failure);
        }
    }
}
