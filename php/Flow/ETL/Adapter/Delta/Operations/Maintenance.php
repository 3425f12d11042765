<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Operations;

use Closure;
use Flow\ETL\Adapter\Delta\Files\GivenFiles;
use Flow\ETL\Adapter\Delta\Files\NewFiles;
use Flow\ETL\Adapter\Delta\Log\Change;
use Flow\ETL\Adapter\Delta\Log\Log;
use Flow\ETL\Adapter\Delta\Log\Snapshot;
use Flow\ETL\Adapter\Delta\Log\Transaction;
use Flow\ETL\Adapter\Delta\Protocol\DataFile;
use Flow\ETL\Adapter\Delta\Protocol\Metadata;
use Flow\ETL\Adapter\Delta\Protocol\PartitionValues;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\Comparison\Predicate;
use Flow\ETL\Functions\Comparison\PredicateKind;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Logic\Not;
use Flow\ETL\Functions\ScalarFunction;

/**
 * The changes that take no new rows.
 *
 * @internal
 */
final readonly class Maintenance
{
    private Rewrite $rewrite;

    public function __construct(
        private Log $log,
    ) {
        $this->rewrite = new Rewrite($log);
    }

    /** @return int how many files were replaced */
    public function compact(int $targetBytes): int
    {
        $this->commit(function (Snapshot $snapshot) use ($targetBytes): Change {
            $table = $snapshot->table();
            $snapshot->features()->requireWriter($table);
            $unseen = $this->rewrite->unseen($snapshot);
            // Files that arrive meanwhile wait for the next time, or steady appends would keep this from ending.
            $files = $this->rewrite->removed() === [] ? self::worthCompacting($table, $unseen, $targetBytes) : [];
            $counted = array_filter($files, static fn(DataFile $file): bool => (int) $file->rows() > 0);
            $rows = array_sum(array_map(static fn(DataFile $file): int => (int) $file->rows(), $counted));
            $bytes = (int) array_sum(array_column($counted, 'size'));
            $rowsPerFile = $bytes > 0
                ? max(1, (int) min(1e15, ceil(($targetBytes / $bytes) * $rows)))
                : NewFiles::ROWS_PER_FILE;
            $this->rewrite->replace($table, $files, static fn(DataFrame $rows): DataFrame => $rows, $rowsPerFile);

            return new Change(
                'OPTIMIZE',
                ['targetSize' => (string) $targetBytes],
                $this->rewrite->added(),
                $this->rewrite->removed(),
                changesData: false,
            );
        });

        return count($this->rewrite->removed());
    }

    /** @return int how many rows */
    public function delete(ScalarFunction $condition): int
    {
        $this->commit(function (Snapshot $snapshot) use ($condition): Change {
            $table = $snapshot->table();
            $snapshot->features()->requireRemoval($table, copiesRows: true);
            // A condition that does not fit is an error even if the table has no file.
            $this->rewrite
                ->read(new GivenFiles($this->log->folder, $table, []))
                ->filter($condition)
                ->schema();
            $files = $this->rewrite->unseen($snapshot);
            $stays = new Not(new Predicate(PredicateKind::isTrue, $condition));
            $this->rewrite->remove(
                $table,
                $files,
                static fn(DataFrame $rows): DataFrame => $rows->filter($condition),
                static fn(DataFrame $rows): DataFrame => $rows->filter($stays),
            );

            return new Change(
                'DELETE',
                ['predicate' => Expressions::print($condition)],
                $this->rewrite->added(),
                $this->rewrite->removed(),
            );
        });

        return $this->rewrite->removedRows;
    }

    /**
     * @param list<DataFile> $files
     *
     * @return list<DataFile> those with deleted rows, and the small ones of each partition that has several
     */
    private static function worthCompacting(Metadata $table, array $files, int $targetBytes): array
    {
        $partitions = [];

        foreach ($files as $file) {
            if ($file->deletions !== null || (2 * $file->size) < $targetBytes) {
                $partitions[PartitionValues::key($table, $file)][] = $file;
            }
        }

        return array_merge(...array_values(array_filter(
            $partitions,
            /** @param non-empty-list<DataFile> $small */
            static fn(array $small): bool => count($small) > 1 || $small[0]->deletions !== null,
        )));
    }

    /** @param Closure(Snapshot): Change $plan */
    private function commit(Closure $plan): void
    {
        [$transaction, $snapshot] = [new Transaction($this->log), $this->log->snapshot()];
        $snapshot->table();
        $this->log->folder->requireCreateOnly();

        try {
            $transaction->commit($snapshot, $plan);
        } finally {
            if (!$transaction->mayHaveLanded) {
                $this->rewrite->abandon();
            }
        }
    }
}
