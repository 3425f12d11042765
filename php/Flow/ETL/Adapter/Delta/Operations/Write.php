<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Operations;

use Flow\ETL\Adapter\Delta\Exception\ConflictException;
use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Adapter\Delta\Files\ColumnFit;
use Flow\ETL\Adapter\Delta\Files\NewFiles;
use Flow\ETL\Adapter\Delta\Log\Change;
use Flow\ETL\Adapter\Delta\Log\Log;
use Flow\ETL\Adapter\Delta\Log\Snapshot;
use Flow\ETL\Adapter\Delta\Log\Transaction;
use Flow\ETL\Adapter\Delta\Protocol\DataFile;
use Flow\ETL\Adapter\Delta\Protocol\Metadata;
use Flow\ETL\Adapter\Delta\Protocol\PartitionValues;
use Flow\ETL\Adapter\Delta\Protocol\Record;
use Flow\ETL\Adapter\Delta\Protocol\Tombstone;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Filesystem\SaveMode;
use Flow\ETL\IO\Layout\Commit\ReadSet;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/**
 * One run of `to_delta()`: its files, and the commit that the save mode makes of them.
 *
 * @internal
 */
final class Write
{
    public readonly NewFiles $files;

    /** Set when ignore() finds an unpartitioned table, so that rows need not be encoded. */
    public readonly bool $isSkipping;

    public ReadSet $reads;

    /** The version at which it began. */
    private readonly int $base;

    private readonly SaveMode $mode;

    private readonly Snapshot $snapshot;

    /** @var ?array{Metadata, Metadata} the table without and with the columns that this write adds */
    private ?array $widened = null;

    /** Refuses what it can before any row is read, and changes nothing. */
    public function __construct(
        private readonly Log $log,
        private readonly WriteOptions $options,
        private readonly Schema $rows,
    ) {
        $this->mode = $options->mode();
        $this->snapshot = $log->snapshot();
        $this->base = $this->snapshot->version;
        $this->reads = new ReadSet();
        $isTaken = $this->snapshot->exists() && $this->snapshot->table()->partitionFields === [];
        $this->isSkipping = $isTaken && $this->mode === SaveMode::Ignore;

        if ($isTaken && $this->mode === SaveMode::ExceptionIfExists) {
            throw WriteException::alreadyExists($log->folder->uri);
        }

        $table = $this->isSkipping ? Metadata::create($log->folder->uri, $rows, []) : $this->target();
        $this->files = new NewFiles($log->folder, $table, $rows, $log->resources, $options->maxRowsPerFile);

        if ($options->keys !== []) {
            Merge::check($table, $rows, $options->keys);
        }
    }

    public function begin(): void
    {
        if (!$this->snapshot->exists()) {
            $this->requireNoOtherFiles();
        }

        if (!$this->isSkipping) {
            $this->log->folder->requireCreateOnly();
            $this->files->begin($this->rows);
        }
    }

    public function load(Rows $rows, Backend $backend): void
    {
        if (!$this->isSkipping && !$rows->isEmpty()) {
            $this->files->load($rows, $backend);
        }
    }

    public function commit(Progress $progress): void
    {
        if ($this->isSkipping) {
            return;
        }

        $transaction = new Transaction($this->log, $progress);
        $merge = $this->options->keys === []
            ? null
            : new Merge(new Rewrite($this->log, $progress), $this->files, $this->options->keys);

        try {
            $this->files->closure($progress);
            $this->log->update($this->snapshot);
            $transaction->commit($this->snapshot, function () use ($merge, $progress): Change {
                $change = $this->plan($merge);
                $this->files->publish($progress);

                return $change;
            });
        } finally {
            if (!$transaction->mayHaveLanded) {
                $this->files->abandon();
                $merge?->rewrite->abandon();
            }
        }
    }

    /** @return list<DataFile> those that other writers have added or removed since the run read the table, if it did */
    private function changedSinceRead(Metadata $table): array
    {
        $since = $this->versionRead($table);

        if ($since >= $this->snapshot->version) {
            return [];
        }

        [$known, $changed] = [$this->log->snapshot($since)->files(), []];

        foreach ($this->log->commits(range($since + 1, $this->snapshot->version)) as $commit) {
            foreach ($commit->all('add') as $add) {
                $file = DataFile::parse($add);
                $known[$file->key()] = $file;
                $changed += $add->flag('dataChange', true) ? [$file->key() => true] : [];
            }

            foreach ($commit->all('remove') as $remove) {
                $changed += $remove->flag('dataChange', true)
                    ? [Tombstone::parse($remove, 0)->file->key() => true]
                    : [];
            }
        }

        return array_values(array_intersect_key($known, $changed));
    }

    /**
     * @param list<DataFile> $files
     * @param list<DataFile> $others
     *
     * @return list<DataFile> those that share a partition with one of the others
     */
    private function filesIn(Metadata $table, array $files, array $others): array
    {
        $partitions = array_flip(array_map(static fn(DataFile $file): string => PartitionValues::key(
            $table,
            $file,
        ), $others));

        return array_values(array_filter(
            $files,
            static fn(DataFile $file): bool => isset($partitions[PartitionValues::key($table, $file)]),
        ));
    }

    private function plan(?Merge $merge): Change
    {
        [$snapshot, $uri] = [$this->snapshot, $this->log->folder->uri];
        $isTaken = $snapshot->exists() && $snapshot->table()->partitionFields === [];

        if ($isTaken && ($this->mode === SaveMode::ExceptionIfExists || $this->mode === SaveMode::Ignore)) {
            return (
                $this->mode === SaveMode::Ignore
                    ? new Change('WRITE', [], [])
                    : throw WriteException::alreadyExists($uri)
            );
        }

        $table = $this->target();
        $changed = $snapshot->exists() && $table === $snapshot->table() ? null : $table;

        if (!(new ColumnFit($table, $this->rows))->isSame($this->files->fit)) {
            throw ConflictException::because(
                $uri,
                'another writer has changed its columns or its partitioning meanwhile',
            );
        }

        if ($merge !== null) {
            Merge::check($table, $this->rows, $this->options->keys);
            $merge->requireNoKeyIn($this->log->folder, $table, $this->changedSinceRead($table));
            $merge->catchUp($snapshot, $table);
            $added = [...$merge->rewrite->added(), ...$this->files->files];

            return new Change(
                'MERGE',
                ['keys' => self::listed($this->options->keys)],
                $added,
                $merge->rewrite->removed(),
                $changed,
            );
        }

        $old = array_values($snapshot->files());
        $taken =
            $this->mode === SaveMode::ExceptionIfExists || $this->mode === SaveMode::Ignore
                ? $this->filesIn($table, $this->files->files, $old)
                : [];

        if ($taken !== [] && $this->mode === SaveMode::ExceptionIfExists) {
            throw WriteException::alreadyExists("{$uri}/" . dirname(rawurldecode($taken[0]->uri)));
        }

        $this->files->abandon($taken);
        $mode = match ($this->mode) {
            SaveMode::Append => 'Append',
            SaveMode::ExceptionIfExists => 'ErrorIfExists',
            SaveMode::Ignore => 'Ignore',
            SaveMode::Overwrite, SaveMode::Replace => 'Overwrite',
        };

        return new Change(
            'WRITE',
            ['mode' => $mode, 'partitionBy' => self::listed($table->partitionColumns())],
            $this->files->files,
            $this->mode->replacesFiles() ? $this->replaced($table, $old) : [],
            $changed,
        );
    }

    /** @param list<string> $names */
    private static function listed(array $names): string
    {
        return json_encode($names, JSON_THROW_ON_ERROR | JSON_UNESCAPED_UNICODE);
    }

    /**
     * Throws if another writer has changed their rows since this run began, or since it read the table.
     *
     * @param list<DataFile> $old
     *
     * @return list<DataFile>
     */
    private function replaced(Metadata $table, array $old): array
    {
        $isWhole = $this->mode === SaveMode::Replace || $table->partitionFields === [];
        $since = min($this->base, $this->versionRead($table));

        foreach ($this->log->commits(
            $since < $this->snapshot->version ? range($since + 1, $this->snapshot->version) : [],
        ) as $commit) {
            $changes = array_filter(
                [...$commit->all('add'), ...$commit->all('remove')],
                static fn(Record $action): bool => $action->flag('dataChange', true),
            );
            // A removal need not say which partition it is in.
            $placed = array_map(
                static fn(Record $action): DataFile => new DataFile('', 0, $action->map('partitionValues')),
                array_filter($changes, static fn(Record $action): bool => $action->has('partitionValues')),
            );

            if (
                $changes !== []
                && (
                    $isWhole
                    || count($placed) < count($changes)
                    || $this->filesIn($table, $this->files->files, array_values($placed)) !== []
                )
            ) {
                throw ConflictException::because(
                    $table->uri,
                    "another writer has changed rows that this write replaces, in version {$commit->version}",
                );
            }
        }

        return $isWhole ? $old : $this->filesIn($table, $old, $this->files->files);
    }

    /** Readers of the table would not see such files, and vacuum() would remove them. */
    private function requireNoOtherFiles(): void
    {
        foreach ($this->log->folder->tree() as $name => $_) {
            if (
                preg_match('~(?:^|/)(?:\.|_[^/=]*(?:/|$))|/$~D', $name) === 1
                || preg_match(NewFiles::NAME, $name) === 1
            ) {
                continue;
            }

            $this->log->update($this->snapshot);

            if ($this->snapshot->exists()) {
                return;
            }

            throw TableException::unsupported(
                'create',
                $this->log->folder->uri,
                "the folder holds \"{$name}\", which would be no part of it. Choose an empty folder",
            );
        }
    }

    /** The table as this write would leave it. */
    private function target(): Metadata
    {
        [$wanted, $features] = [$this->options->partitionColumns, $this->snapshot->features()];

        if (!$this->snapshot->exists()) {
            return Metadata::create($this->log->folder->uri, $this->rows, $wanted ?? []);
        }

        $table = $this->snapshot->table();
        $features->requireNewRows($table);

        if ($this->options->keys !== [] || $this->mode->replacesFiles()) {
            $features->requireRemoval($table, copiesRows: $this->options->keys !== []);
        }

        if ($wanted !== null && $wanted !== $table->partitionColumns()) {
            throw new SchemaMismatchException(sprintf(
                'Cannot write to the Delta table "%s": it is partitioned by %s, not by %s. Leave partitionBy() out, or write a new table.',
                $table->uri,
                self::listed($table->partitionColumns()),
                self::listed($wanted),
            ));
        }

        // New columns get random names in the files, so they are added once.
        if ($this->widened !== null && $this->widened[0] === $table) {
            return $this->widened[1];
        }

        $new = $this->rows->gracefulRemove(...array_column($table->fields, 'name'));

        $this->widened = [
            $table,
            $this->options->addsColumns && $new->count() > 0 ? $table->withColumns($new) : $table,
        ];

        return $this->widened[1];
    }

    /** The earliest that the run has read as the table's latest; past all versions if there is none. */
    private function versionRead(Metadata $table): int
    {
        return $this->reads->tables["{$table->id} {$this->log->folder->identity()}"] ?? PHP_INT_MAX;
    }
}
