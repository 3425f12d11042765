<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Files;

use Flow\ETL\Adapter\Delta\Protocol\DataFile;
use Flow\ETL\Adapter\Delta\Protocol\Field;
use Flow\ETL\Adapter\Delta\Protocol\FileStatistics;
use Flow\ETL\Adapter\Delta\Protocol\Metadata;
use Flow\ETL\Adapter\Delta\Protocol\PartitionValues;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Layout\Commit\Destination;
use Flow\ETL\IO\Layout\Commit\ReadSet;
use Flow\ETL\IO\Layout\Commit\StagedWrite;
use Flow\ETL\IO\Layout\Commit\StagingArea;
use Flow\ETL\IO\Layout\Partition\RunId;
use Flow\ETL\IO\Loader\TableLoader;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\IO\RowCaster;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Filesystem\Exception\RuntimeException as StoreException;
use Flow\Filesystem\Path;
use Flow\Filesystem\Path\PartitionPath;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\LocalDisk;
use Flow\Native\ParquetExtractor as NativeParquet;

/**
 * Writes rows into data files. Those are no part of the table until a commit names them.
 *
 * @internal
 */
final class NewFiles implements TableLoader
{
    /** A merge or a delete writes each file that it touches again, so files should not be much larger. */
    public const ROWS_PER_FILE = 1 << 20;

    /** The names that the files get. */
    public const NAME = '~(?:^|/)part-[0-9a-f]{16}-[0-9a-f]{16}-\d+\.parquet$~D';

    public readonly ColumnFit $fit;

    /** @var list<DataFile> */
    public array $files = [];

    private ?RowCaster $caster = null;

    /** Where the finished files are: the table's own folder if that is on a disk, or else a temporary one. */
    private Folder $home;

    private bool $isUploaded = false;

    private ?Run $run = null;

    private StagedWrite $staging;

    /** @param positive-int $maxRowsPerFile */
    public function __construct(
        private readonly Folder $folder,
        public readonly Metadata $table,
        Schema $rows,
        private readonly Resources $resources,
        public readonly int $maxRowsPerFile = self::ROWS_PER_FILE,
    ) {
        $this->fit = new ColumnFit($table, $rows);
        $this->home = $folder;
        $disk = $folder->store instanceof Disk ? $folder->store : new LocalDisk();
        $destination = $disk === $folder->store
            ? new Destination(Path::from($folder->path('part.parquet')), [], $disk)
            : Destination::temporary($disk);
        $this->staging = new StagedWrite($destination, $disk, $resources);
    }

    /**
     * Removes finished files that no commit names.
     *
     * @param ?list<DataFile> $files null for all
     */
    public function abandon(?array $files = null): void
    {
        $unwanted = array_column($files ?? $this->files, null, 'uri');
        $this->files = array_values(array_diff_key(array_column($this->files, null, 'uri'), $unwanted));

        if ($this->isUploaded || $this->home === $this->folder) {
            $this->folder->removeIfAllowed(array_map($this->folder->resolve(...), array_keys($unwanted)));
        }
    }

    public function begin(Schema $schema, Resources $resources = new Resources()): void
    {
        StagingArea::clearDead($this->staging->destination->root, $this->staging->local);
    }

    /** Gives the files their names and statistics. */
    public function closure(Progress $progress = new Progress()): void
    {
        $this->run?->push(null);
        $this->run = null;
        $staged = $this->staging->takeFiles();

        if ($staged !== [] && !$this->folder->store instanceof Disk) {
            $this->home = new Folder($this->staging->directory());
        }

        [$prefix, $described] = ['part-' . RunId::next() . '-' . bin2hex(random_bytes(8)), $this->described()];

        foreach ($staged as $number => $file) {
            $values = PartitionValues::spelled($this->table, $file->partition);
            $directories = array_map(static fn(int|string $name): string => PartitionPath::directory(
                (string) $name,
                $values[$name],
            ), array_keys($values));
            // Only the log says which partition a file is in, so a value that no name could hold gets no directory.
            $name = implode('/', [
                ...array_filter($directories, static fn(string $name): bool => strlen($name) <= 200),
                "{$prefix}-{$number}.parquet",
            ]);
            /** @var array{rows: int, columns: list<array{string, ?int, ?array{string, string}}>} $summary */
            $summary = json_decode(NativeParquet::summarize($file->path), true, flags: JSON_THROW_ON_ERROR);
            $this->files[] = new DataFile(strtr(rawurlencode($name), [
                '%2F' => '/',
                '%3D' => '=',
            ]), (int) $this->staging->local->size($file->path), $values, (int) (microtime(true) * 1000), FileStatistics::spelled($summary, $described));
            $this->move($file->path, $this->home->path($name));
            $progress->tick();
        }
    }

    /** Clears what is staged. Finished files in the table's folder stay. */
    public function discard(): void
    {
        $this->run?->close();
        $this->run = null;
        $this->staging->release();
    }

    public function load(Rows $rows, Backend $backend): void
    {
        // PhpBackend is the reference for the order of errors, so it waits for each batch.
        $this->run ??= new Run(null, [$this->part(false)], $this->resources, pushesAhead: $backend->isNative());
        $this->caster ??= $this->fit->cast === null
            ? null
            : new RowCaster($this->fit->cast, $backend, "Cannot write \"{$this->folder->uri}\".");

        foreach ($this->caster?->cast($rows) ?? [$rows] as $fitting) {
            $this->run->push(Run::unwrap($fitting->columnList(), $fitting->count()));
        }
    }

    public function nativeWrite(Schema $schema, bool $passesOn): Part|string
    {
        return $this->fit->cast === null
            ? $this->part($passesOn)
            : 'UUIDs and the order of fields are converted in PHP';
    }

    public function protect(ReadSet $reads): void {}

    /** Makes the finished files durable in the table's folder, as they must be before a commit names them. */
    public function publish(Progress $progress): void
    {
        if ($this->isUploaded || $this->files === []) {
            return;
        }

        $this->isUploaded = true;
        $names = array_map($this->home->resolve(...), array_column($this->files, 'uri'));
        $paths = array_map($this->home->path(...), $names);

        if ($this->home !== $this->folder) {
            $this->folder->upload(array_combine($names, $paths), $this->resources, $progress);

            return;
        }

        $this->staging->sync([
            ...$paths,
            ...array_map(dirname(...), $paths),
            ...($this->staging->newDirectories?->parents('') ?? []),
        ]);
    }

    /** Reads the finished files, without fetching them from a store. */
    public function reader(): GivenFiles
    {
        return new GivenFiles($this->home, $this->table, $this->files);
    }

    /** @return array<array-key, Field> the columns that get statistics, by stored name */
    private function described(): array
    {
        $count = (int) ($this->table->properties['delta.dataSkippingNumIndexedCols'] ?? 32);
        $fields = array_diff_key($this->table->fields, array_flip($this->table->partitionColumns()));

        $fields = array_slice($fields, 0, $count < 0 ? null : $count);

        return array_combine(array_map(static fn(Field $field): string => $field->storedName, $fields), $fields);
    }

    private function move(string $from, string $to): void
    {
        // Another writer that gives up removes the empty directories that it made, which may be this one.
        for ($attempt = 1; true; $attempt++) {
            try {
                $this->staging->newDirectories?->create(dirname($to));
                $this->staging->local->move($from, $to);

                return;
            } catch (StoreException $failure) {
                if ($attempt === 3) {
                    throw $failure;
                }
            }
        }
    }

    private function part(bool $passesOn): ParquetWrite
    {
        return new ParquetWrite(
            $this->staging,
            $this->folder->uri,
            $this->fit->body,
            $this->fit->layout($this->maxRowsPerFile),
            $passesOn,
        );
    }
}
