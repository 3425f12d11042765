<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Operations;

use Closure;
use Flow\ETL\Adapter\Delta\Files\GivenFiles;
use Flow\ETL\Adapter\Delta\Files\NewFiles;
use Flow\ETL\Adapter\Delta\Log\Log;
use Flow\ETL\Adapter\Delta\Log\Snapshot;
use Flow\ETL\Adapter\Delta\Protocol\DataFile;
use Flow\ETL\Adapter\Delta\Protocol\Metadata;
use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Flow;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\Runtime\Heartbeat\Heartbeat;
use Flow\ETL\Runtime\Heartbeat\Pulse;
use Flow\ETL\Values\Column\RustBackend;

use function Flow\ETL\DSL\count as countRows;

/**
 * Replaces files of a table by new ones that hold the rows to keep. Each file's fate depends on its own rows alone. So
 * after a lost race the work stands as long as the files that it replaces do, and only newer files have to be looked at.
 *
 * @internal
 */
final class Rewrite implements Heartbeat
{
    public int $removedRows = 0;

    /** @var array<string, DataFile> by their keys */
    private array $removed = [];

    /** @var array<string, DataFile> */
    private array $seen = [];

    private ?Metadata $table = null;

    /** @var list<NewFiles> */
    private array $written = [];

    public function __construct(
        private readonly Log $log,
        private readonly Progress $progress = new Progress(),
    ) {}

    /** @return list<DataFile> */
    public function added(): array
    {
        return array_merge(...array_map(static fn(NewFiles $written): array => $written->files, $this->written));
    }

    /** Removes what it has written. */
    public function abandon(): void
    {
        foreach ($this->written as $files) {
            $files->abandon();
            $files->discard();
        }

        [$this->written, $this->removed, $this->seen, $this->removedRows] = [[], [], [], 0];
    }

    /**
     * Takes rows out of files. One that loses all of them is not read again.
     *
     * @param list<DataFile> $files
     * @param Closure(DataFrame): DataFrame $select gives the rows that go
     * @param Closure(DataFrame): DataFrame $keep gives the others
     * @param positive-int $maxRowsPerFile
     */
    public function remove(
        Metadata $table,
        array $files,
        Closure $select,
        Closure $keep,
        int $maxRowsPerFile = NewFiles::ROWS_PER_FILE,
    ): void {
        $partly = [];

        foreach ($this->count($table, $files, $select) as $position => $count) {
            $file = $files[$position];
            $this->removed[$file->key()] = $file;
            $this->removedRows += $count;
            array_push($partly, ...$count === $file->rows() ? [] : [$file]);
        }

        $this->replace($table, $partly, $keep, $maxRowsPerFile);
    }

    /** Its frames run within the commit of another, whose heartbeat must go on. */
    public function beat(Pulse $pulse): void
    {
        $this->progress->tick();
    }

    /** A frame with the run's threads and budget. */
    public function read(GivenFiles $files): DataFrame
    {
        $resources = $this->log->resources;
        $config = (new ConfigBuilder())
            ->backend(new RustBackend())
            ->threads($resources->threads)
            ->maxMemory($resources->memoryBytes)
            ->morselRows(max(1, $resources->morselRows))
            ->heartbeat($this, 0.02);

        return (new Flow($config))->read($files);
    }

    /** @return list<DataFile> */
    public function removed(): array
    {
        return array_values($this->removed);
    }

    /**
     * @param list<DataFile> $files
     * @param Closure(DataFrame): DataFrame $keep
     * @param positive-int $maxRowsPerFile
     */
    public function replace(
        Metadata $table,
        array $files,
        Closure $keep,
        int $maxRowsPerFile = NewFiles::ROWS_PER_FILE,
    ): void {
        if ($files === []) {
            return;
        }

        $new = new NewFiles($this->log->folder, $table, $table->schema(), $this->log->resources, $maxRowsPerFile);
        $this->written[] = $new;
        $keep($this->read(new GivenFiles($this->log->folder, $table, $files)))->write($new)->run();
        $new->publish($this->progress);
        $new->discard();

        foreach ($files as $file) {
            $this->removed[$file->key()] = $file;
        }
    }

    /** @return list<DataFile> those that it has yet to look at, which are all if it has to start again */
    public function unseen(Snapshot $snapshot): array
    {
        if ($snapshot->table() !== $this->table || array_diff_key($this->removed, $snapshot->files()) !== []) {
            $this->abandon();
        }

        $unseen = array_diff_key($snapshot->files(), $this->seen);
        [$this->table, $this->seen] = [$snapshot->table(), $snapshot->files()];

        return array_values($unseen);
    }

    /**
     * @param list<DataFile> $files
     * @param Closure(DataFrame): DataFrame $select
     *
     * @return array<int, int> by their positions, how many rows are selected of the files that have any
     */
    private function count(Metadata $table, array $files, Closure $select): array
    {
        if ($files === []) {
            return [];
        }

        $source = (new GivenFiles($this->log->folder, $table, $files))->traced();
        $positions = array_flip(array_map($source->traceOf(...), $files));
        $counts = [];

        /** @var array{string, int} $row */
        foreach ($select($this->read($source))
            ->groupBy(GivenFiles::FILE)
            ->aggregate(countRows())
            ->fetch()
            ->toArray(false) as $row) {
            $counts[$positions[$row[0]]] = $row[1];
        }

        return $counts;
    }
}
