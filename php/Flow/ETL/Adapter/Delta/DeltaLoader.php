<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta;

use Flow\ETL\Adapter\Delta\Files\Folder;
use Flow\ETL\Adapter\Delta\Log\Log;
use Flow\ETL\Adapter\Delta\Operations\Write;
use Flow\ETL\Adapter\Delta\Operations\WriteOptions;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Layout\Commit\ReadSet;
use Flow\ETL\IO\Loader\Partitioning;
use Flow\ETL\IO\Loader\TableLoader;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Extension;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Exception\RuntimeException as StoreException;
use Flow\Filesystem\Filesystem;
use Flow\Filesystem\Local\NativeLocalFilesystem;
use Flow\Filesystem\Path;

/** Writes to a Delta table, in one commit when the run has succeeded. It creates a table that is not there. */
final class DeltaLoader implements TableLoader
{
    private readonly Folder $folder;

    private WriteOptions $options;

    /** The process that the write in progress belongs to. A forked child leaves it alone. */
    private int|false $process = false;

    private ?Write $write = null;

    /** @internal */
    public function __construct(string|Path $path, Filesystem $filesystem = new NativeLocalFilesystem())
    {
        Extension::require('Writing a Delta table');
        $this->folder = new Folder(Path::from($path), $filesystem);
        $this->options = new WriteOptions();
    }

    public function __clone()
    {
        $this->options = clone $this->options;
        $this->write = null;
    }

    /** @internal */
    public function begin(Schema $schema, Resources $resources = new Resources()): void
    {
        if ($this->write !== null && $this->process === getmypid()) {
            throw new InvalidLogicException(
                "The loader for \"{$this->folder->uri}\" is in the middle of a write. Give each write() a loader of its own.",
            );
        }

        try {
            $write = new Write(new Log($this->folder, $resources), clone $this->options, $schema);
            $write->begin();
        } catch (StoreException $failure) {
            throw WriteException::failed($this->folder->uri, $failure);
        }

        [$this->write, $this->process] = [$write, getmypid()];
    }

    public function closure(Progress $progress = new Progress()): void
    {
        try {
            $this->write?->commit($progress);
        } catch (StoreException $failure) {
            throw WriteException::failed($this->folder->uri, $failure);
        } finally {
            $this->discard();
        }
    }

    public function discard(): void
    {
        [$write, $this->write] = [$this->write, null];

        if ($this->process === getmypid()) {
            $write?->files->discard();
        }
    }

    public function load(Rows $rows, Backend $backend): void
    {
        if ($this->write === null) {
            $this->begin($rows->schema());
        }

        $this->write?->load($rows, $backend);
    }

    /** Makes the write an upsert: each row replaces the table's rows that are equal to it in these columns, or is added. */
    public function mergeOn(string|Reference $column, string|Reference ...$columns): self
    {
        $this->options->keys = array_values(array_unique(array_map(
            static fn(string|Reference $key): string => is_string($key) ? $key : $key->name(),
            [$column, ...$columns],
        )));

        return $this;
    }

    /** @internal */
    public function nativeWrite(Schema $schema, bool $passesOn): Part|string
    {
        // There is no write in progress when a plan is only explained.
        $write = $this->write ?? new Write(new Log($this->folder, new Resources()), $this->options, $schema);

        return $write->isSkipping
            ? 'the table exists, so nothing is written'
            : $write->files->nativeWrite($schema, $passesOn);
    }

    /**
     * The partition columns of a new table. One that is there keeps its own.
     *
     * @param Partitioning|Reference|string|list<Reference|string> $columns
     */
    public function partitionBy(Partitioning|Reference|string|array $columns): self
    {
        $partitioning = $columns instanceof Partitioning
            ? $columns
            : Partitioning::by(...is_array($columns) ? $columns : [$columns]);
        $this->options->partitionColumns = $partitioning->columns;

        return $this;
    }

    /** @internal */
    public function protect(ReadSet $reads): void
    {
        if ($this->write !== null) {
            $this->write->reads = $reads;
        }
    }

    public function saveMode(SaveMode $mode): self
    {
        $this->options->mode = $mode;

        return $this;
    }

    /** Starts a partition's next file after this many rows; 1,048,576 by default. */
    public function withMaxRowsPerFile(int $maxRowsPerFile): self
    {
        $this->options->maxRowsPerFile = $maxRowsPerFile >= 1
            ? $maxRowsPerFile
            : throw new InvalidArgumentException(
                "A file must hold at least 1 row, but the most is set to {$maxRowsPerFile}.",
            );

        return $this;
    }

    /** Adds the columns that the table lacks to it. They are null in its earlier rows. */
    public function withNewColumns(bool $withNewColumns = true): self
    {
        $this->options->addsColumns = $withNewColumns;

        return $this;
    }
}
