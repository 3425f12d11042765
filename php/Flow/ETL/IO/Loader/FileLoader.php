<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Loader;

use Flow\ETL\Foundation\Exception\DestinationPathException;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Foundation\Exception\StreamException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Layout\Commit\Commit;
use Flow\ETL\IO\Layout\Commit\Destination;
use Flow\ETL\IO\Layout\Commit\ExistingFiles;
use Flow\ETL\IO\Layout\Commit\ObjectCommit;
use Flow\ETL\IO\Layout\Commit\OtherFiles;
use Flow\ETL\IO\Layout\Commit\Publisher;
use Flow\ETL\IO\Layout\Commit\ReadSet;
use Flow\ETL\IO\Layout\Commit\StagedPartition;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Layout\Commit\StagingArea;
use Flow\ETL\IO\Layout\Commit\Upload;
use Flow\ETL\IO\Layout\Commit\WriteSet;
use Flow\ETL\IO\Layout\Listing\TableFormat;
use Flow\ETL\IO\Layout\Lock\CommitLock;
use Flow\ETL\IO\Layout\Partition\PartitionValue;
use Flow\ETL\IO\Stream\Endpoint;
use Flow\ETL\IO\Text\Compression;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Exception\RuntimeException as FilesystemException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\Disk;

/**
 * What all file formats share: partitions, save modes, staging and the commit.
 *
 * A run goes from begin() to closure() or discard(), after which the loader can be used again.
 *
 * @internal
 */
abstract class FileLoader implements StagingLoader
{
    protected readonly Path $path;

    private readonly Endpoint $endpoint;

    /** Set when ignore() finds the one destination taken, so that rows need not be encoded. */
    private bool $isSkipping = false;

    private ?WriteLayout $layout = null;

    /** @var ?positive-int */
    private ?int $maxRowsPerFile = null;

    private SaveMode $mode = SaveMode::ExceptionIfExists;

    private OtherFiles $otherFiles = OtherFiles::Refuse;

    private Partitioning $partitioning;

    private ?StagedWrite $staging = null;

    private ?FileWriter $writer = null;

    /** @param string|Path|resource $path a stream takes the rows as they come, whatever the save mode */
    public function __construct(mixed $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        $this->endpoint = new Endpoint($path, $filesystem);
        $this->path = $this->endpoint->path;
        $this->partitioning = Partitioning::by();
    }

    /**
     * Starts a run. An unpartitioned destination that must not exist fails here, before any row is read.
     *
     * @internal
     */
    public function begin(Schema $schema, Resources $resources = new Resources()): void
    {
        if ($this->staging !== null && !$this->staging->isInherited()) {
            throw new InvalidLogicException(
                "The loader for \"{$this->uri()}\" is in the middle of a write. Give each write() a loader of its own.",
            );
        }

        $this->discard();
        $layout = $this->bind($schema);
        $destination = $this->destination($schema);
        $stream = $this->endpoint->isNameless() ? $this->endpoint->output() : null;

        $existing = $stream === null ? $this->inspect($destination) : null;

        if ($existing !== null && $this->mode === SaveMode::ExceptionIfExists) {
            throw WriteException::alreadyExists(Path::from($existing)->uri());
        }

        $this->isSkipping = $existing !== null;
        $this->layout = $layout;
        $this->staging = new StagedWrite($destination, $this->endpoint->store, $resources, $stream);
    }

    /**
     * Checks the path and the settings against the columns to write. Changes nothing on disk.
     *
     * @internal
     */
    public function bind(Schema $schema): WriteLayout
    {
        $this->compression()?->assertAvailable($this->uri());

        if (!$this->destination($schema)->hasParts() && $this->maxRowsPerFile !== null) {
            throw DestinationPathException::lacksPart($this->uri());
        }

        $columns = $this->partitioning->columns;
        $body = $schema->gracefulRemove(...$this->columnsInPathOnly());

        if ($columns !== [] && $body->count() === 0) {
            throw DestinationPathException::noColumnLeft($this->uri());
        }

        return new WriteLayout(
            array_map($schema->indexOf(...), $columns),
            array_map($schema->indexOf(...), $body->names()),
            $body,
            $this->maxRowsPerFile,
        );
    }

    /**
     * Finishes the staged files, and checks their places against what is there and against the run's earlier loaders.
     *
     * @internal
     */
    public function prepare(WriteSet $writes): void
    {
        $staging = $this->staging;

        if ($staging === null || $this->endpoint->isNameless()) {
            return;
        }

        try {
            $this->finishFiles($staging);
            $targets = array_column(StagedPartition::allOf($staging), 'target');
            $writes->add($staging->store, $staging->destination, $targets, $this->mode, $this->otherFiles);
            $this->commit($staging)->check();
        } catch (FilesystemException $failure) {
            throw WriteException::failed($this->uri(), $failure);
        }
    }

    public function closure(Progress $progress = new Progress()): void
    {
        $staging = $this->staging;

        if ($staging === null) {
            return;
        }

        try {
            $this->finishFiles($staging);
            $compression = $this->compression();
            $publisher =
                $staging->disk !== null && $staging->stream === null && $compression === null
                    ? new Publisher($staging->disk)
                    : (new Upload($staging, $compression, $progress))->run();

            if ($publisher !== null) {
                $this->commit($staging)->run($publisher, $progress);
            }
        } catch (FilesystemException $failure) {
            throw WriteException::failed($this->uri(), $failure);
        } finally {
            $this->discard();
        }
    }

    public function discard(): void
    {
        [$staging, $writer] = [$this->staging, $this->writer];
        $this->staging = null;
        $this->writer = null;
        $this->layout = null;

        if ($staging === null || $staging->isInherited()) {
            return;
        }

        try {
            $writer?->abort();
        } finally {
            $staging->release();
        }
    }

    /** @internal Whether the run in progress has ended without rows, and is writing its empty file. */
    public function hasNoRows(): bool
    {
        return $this->staging !== null && $this->staging->hasNoRows;
    }

    /** @internal */
    public function isOnDisk(): bool
    {
        return $this->endpoint->store instanceof Disk && !$this->endpoint->isNameless();
    }

    /** @internal Whether the run in progress writes nothing, because ignore() found its destination taken. */
    public function isSkipping(): bool
    {
        return $this->staging !== null && $this->isSkipping;
    }

    /** Lets overwrite() and replace() go ahead in a partition that holds files of other names, and leaves those. */
    public function keepOtherFiles(bool $keepOtherFiles = true): static
    {
        $this->otherFiles = $keepOtherFiles ? OtherFiles::Keep : OtherFiles::Remove;

        return $this;
    }

    public function load(Rows $rows, Backend $backend): void
    {
        if ($this->staging === null) {
            $this->begin($rows->schema());
        }

        if ($this->isSkipping || $this->layout === null || $rows->isEmpty()) {
            return;
        }

        try {
            $this->writer ??= $this->writer($this->layout, $this->staging(), $backend);
            $this->writer->write($rows);
        } catch (FilesystemException $failure) {
            throw WriteException::failed($this->uri(), $failure);
        }
    }

    /** @param Partitioning|Reference|string|list<Reference|string> $columns */
    public function partitionBy(Partitioning|Reference|string|array $columns, bool $writeColumns = false): static
    {
        $partitioning = $columns instanceof Partitioning
            ? $columns
            : Partitioning::by(...is_array($columns) ? $columns : [$columns]);
        $this->partitioning = $writeColumns ? $partitioning->writeColumns() : $partitioning;

        return $this;
    }

    /** Lets overwrite() and replace() remove all visible files of a partition, whatever their names. */
    public function removeOtherFiles(): static
    {
        $this->otherFiles = OtherFiles::Remove;

        return $this;
    }

    /** @internal Keeps the run in progress from removing files that its sources have not seen. */
    public function protect(ReadSet $reads): void
    {
        $staging = $this->staging();
        $staging->reads = $reads;

        if ($this->mode === SaveMode::Replace && $staging->destination->isPartitioned()) {
            $reads->expectReplace($staging->store, $staging->destination->root);
        }
    }

    public function saveMode(SaveMode $mode): static
    {
        $this->mode = $mode;

        return $this;
    }

    /**
     * The files of the run in progress.
     *
     * @internal
     */
    public function staging(): StagedWrite
    {
        return $this->staging ?? throw new InvalidLogicException("No write to \"{$this->uri()}\" has begun.");
    }

    /** @internal Whether rows go out as they come. Other formats reach a stream as one finished file. */
    public function streamsText(): bool
    {
        return $this->writesText() && $this->endpoint->isNameless();
    }

    public function uri(): string
    {
        return $this->path->uri();
    }

    /** Starts a partition's next file after this many rows. The file name needs a {part} placeholder. */
    public function withMaxRowsPerFile(int $maxRowsPerFile): static
    {
        if ($maxRowsPerFile < 1) {
            throw new InvalidArgumentException(
                "A file must hold at least 1 row, but the most is set to {$maxRowsPerFile}.",
            );
        }

        $this->maxRowsPerFile = $maxRowsPerFile;

        return $this;
    }

    /** @return list<string> */
    protected function columnsInPathOnly(): array
    {
        return $this->partitioning->writesColumns ? [] : $this->partitioning->columns;
    }

    /** Made once in a run: when its first rows arrive or, for an unpartitioned write without any, at its end. */
    abstract protected function writer(WriteLayout $layout, StagedWrite $staging, Backend $backend): FileWriter;

    /** Whether a name that ends in `.gz` or `.zst` asks for an archive. */
    protected function writesText(): bool
    {
        return false;
    }

    private function commit(StagedWrite $staging): Commit
    {
        return new Commit($staging, $this->mode, $this->otherFiles);
    }

    private function compression(): ?Compression
    {
        return $this->writesText() && !$this->endpoint->isNameless() ? Compression::of($this->path) : null;
    }

    private function destination(Schema $schema): Destination
    {
        if ($this->endpoint->isNameless()) {
            return $this->partitioning->columns === [] && $this->maxRowsPerFile === null
                ? Destination::temporary($this->endpoint->store)
                : throw StreamException::oneFileOnly($this->uri());
        }

        $columns = array_map($schema->get(...), $this->partitioning->columns);

        foreach ($columns as $column) {
            PartitionValue::assertFits($column);
        }

        return new Destination($this->path, $columns, $this->endpoint->store);
    }

    /** A result with no rows still has its columns, which an unpartitioned destination gets as a header or a schema. */
    private function finishFiles(StagedWrite $staging): void
    {
        $needsFile = !$this->isSkipping && !$staging->destination->isPartitioned() && $staging->isEmpty();

        if ($this->writer === null && $this->layout !== null && $needsFile) {
            $staging->hasNoRows = true;
            $this->writer = $this->writer($this->layout, $staging, new PhpBackend());
        }

        $this->writer?->finish();
        $this->writer = null;
        $this->layout = null;
    }

    /**
     * Clears what dead runs left in the destination, and refuses one that is a table.
     *
     * @return ?string the file that stands in the way of an unpartitioned write, if any
     */
    private function inspect(Destination $destination): ?string
    {
        [$root, $store] = [$destination->root, $this->endpoint->store];
        $mustBeNew = $this->mode === SaveMode::ExceptionIfExists || $this->mode === SaveMode::Ignore;

        try {
            if ($store instanceof Disk && !CommitLock::isHeldHere()) {
                CommitLock::await($root, $store);
                StagingArea::clearDead($root, $store);
            }

            $store = $store instanceof ObjectStore ? ObjectCommit::survey($store, $destination) : $store;
            // Its log would not know of new files, and would still name those that were removed.
            $table = $destination->isPartitioned() || !$this->writesText() ? TableFormat::holding($root, $store) : null;

            if ($table !== null) {
                throw WriteException::table($table[1], $table[0]->name);
            }

            return (
                $mustBeNew && !$destination->isPartitioned()
                    ? (new ExistingFiles($destination, $store))->existing($destination->target([]))
                    : null
            );
        } catch (FilesystemException $failure) {
            throw WriteException::failed($this->uri(), $failure);
        }
    }
}
