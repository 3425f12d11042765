<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Operations;

use Flow\ETL\Adapter\Delta\Exception\ConflictException;
use Flow\ETL\Adapter\Delta\Files\Folder;
use Flow\ETL\Adapter\Delta\Files\GivenFiles;
use Flow\ETL\Adapter\Delta\Files\NewFiles;
use Flow\ETL\Adapter\Delta\Log\Snapshot;
use Flow\ETL\Adapter\Delta\Protocol\DataFile;
use Flow\ETL\Adapter\Delta\Protocol\Metadata;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Foundation\Exception\WriteException;
use Flow\ETL\Functions\Join\Equality;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;

use function Flow\ETL\DSL\any;
use function Flow\ETL\DSL\count as countRows;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\max as greatest;
use function Flow\ETL\DSL\min as least;
use function Flow\ETL\DSL\ref;

/**
 * An upsert. The new rows are data files already, so what is left is to take the rows with their keys out of the others.
 *
 * @internal
 */
final class Merge
{
    private const ROWS = '<rows>';

    /** @var ?list<ScalarFunction> conditions that every new key meets, by which files are skipped */
    private ?array $ranges = null;

    /** @param non-empty-list<string> $keys */
    public function __construct(
        public readonly Rewrite $rewrite,
        private readonly NewFiles $new,
        private readonly array $keys,
    ) {}

    /** @param list<string> $keys */
    public static function check(Metadata $table, Schema $rows, array $keys): void
    {
        foreach ($keys as $key) {
            if ($table->fields[$rows->get($key)->name()]->children !== []) {
                throw new SchemaMismatchException(
                    "Cannot merge into the Delta table \"{$table->uri}\" on \"{$key}\", which is nested. Choose other columns.",
                );
            }
        }

        $missing = array_diff(array_column($table->fields, 'name'), $rows->names());

        if ($missing !== []) {
            throw new SchemaMismatchException(sprintf(
                'Cannot merge into the Delta table "%s": the rows lack "%s". A merge replaces whole rows, so those values would be lost. Add the columns, from a join with the table if they are to stay.',
                $table->uri,
                implode('", "', $missing),
            ));
        }
    }

    public function catchUp(Snapshot $snapshot, Metadata $table): void
    {
        if ($this->new->files === []) {
            return;
        }

        $this->ranges ??= $this->inspectKeys();
        $ranges = $this->ranges;

        if (!$snapshot->exists()) {
            return;
        }

        $files = $this->rewrite->unseen($snapshot);
        $keys = $this->rewrite->read($this->new->reader())->select(...$this->keys);
        $on = $this->equalities();
        $this->rewrite->remove(
            $table,
            $files,
            static fn(DataFrame $rows): DataFrame => $rows->filters($ranges)->join($keys, $on, JoinType::left_semi),
            static fn(DataFrame $rows): DataFrame => $rows->join($keys, $on, JoinType::left_anti),
            $this->new->maxRowsPerFile,
        );
    }

    /**
     * New rows that were made from the table's would undo what another writer has done to those since.
     *
     * @param list<DataFile> $changed
     */
    public function requireNoKeyIn(Folder $folder, Metadata $table, array $changed): void
    {
        if ($changed === [] || $this->new->files === []) {
            return;
        }

        $this->ranges ??= $this->inspectKeys();
        $keys = $this->rewrite->read($this->new->reader())->select(...$this->keys);
        // A file may be among them with several deletion vectors, so each is read once and whole.
        $whole = array_map(
            static fn(DataFile $file): DataFile => new DataFile(
                $file->uri,
                $file->size,
                $file->partitionValues,
                statistics: $file->deletions === null ? $file->statistics : null,
            ),
            array_values(array_column($changed, null, 'uri')),
        );
        $rows = $this->rewrite->read(new GivenFiles($folder, $table, $whole))->filters($this->ranges);

        if ($rows->join($keys, $this->equalities(), JoinType::left_semi)->count() > 0) {
            throw ConflictException::because(
                $table->uri,
                'since this run read it, another writer has changed a file with rows that this merge replaces',
            );
        }
    }

    /** @return list<Equality> */
    private function equalities(): array
    {
        return array_map(static fn(string $key): Equality => new Equality($key, $key), $this->keys);
    }

    /**
     * Refuses keys that do not name one row each.
     *
     * @return list<ScalarFunction>
     */
    private function inspectKeys(): array
    {
        $rows = $this->rewrite->read($this->new->reader());
        $nulls = array_map(static fn(string $key): ScalarFunction => ref($key)->isNull(), $this->keys);
        $bad = $rows
            ->groupBy($this->keys)
            ->aggregate(countRows()->as(self::ROWS))
            ->filter(any(ref(self::ROWS)->greaterThan(1), ...$nulls))
            ->fetch(1);

        if (!$bad->isEmpty()) {
            $key = array_map(
                static fn(string $name): string => "{$name} = " . lit($bad->values(0)[$name])->toString(),
                $this->keys,
            );

            throw new WriteException(sprintf(
                in_array(null, $bad->values(0), true)
                    ? 'Nothing was merged into the Delta table "%s": a row has the key %s, and null matches no row. Filter such rows out, or append them.'
                    : 'Nothing was merged into the Delta table "%s": several rows have the key %s. Choose one with dropDuplicates().',
                $this->new->table->uri,
                implode(', ', $key),
            ));
        }

        $ranges = [];

        foreach ($this->keys as $key) {
            $type = $this->new->table->fields[$key]->type();

            if (in_array(
                ColumnKind::of($type),
                [ColumnKind::Integer, ColumnKind::String, ColumnKind::Date, ColumnKind::DateTime, ColumnKind::Decimal],
                true,
            )) {
                $bounds = $rows->aggregate([least($key)->as('min'), greatest($key)->as('max')])->fetch();
                $ranges[] = ref($key)->greaterThanEqual(Literal::ofPhysical(
                    $type,
                    $bounds->columnAt(0)->physicals()[0],
                ));
                $ranges[] = ref($key)->lessThanEqual(Literal::ofPhysical($type, $bounds->columnAt(1)->physicals()[0]));
            }
        }

        return $ranges;
    }
}
