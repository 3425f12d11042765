<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * A source that gives one row for each file, and opens none.
 *
 * @internal
 */
abstract class ListingExtractor extends FileExtractor
{
    public function statistics(): Statistics
    {
        return new Statistics(rows: Cardinality::exact(count($this->files(new Criteria(columns: [])))));
    }

    /** @return array<string, mixed> the file's row */
    abstract protected function describe(SourceFile $file): array;

    protected function extensions(): array
    {
        return [];
    }

    protected function readFile(SourceFile $file, Schema $wanted, Backend $backend): Generator
    {
        $row = $this->describe($file);
        $columns = [];

        foreach ($wanted->all() as $column) {
            $builder = $backend->builder($column);
            $builder->appendMany([$row[$column->name()] ?? null]);
            $columns[] = $builder->finish();
        }

        yield Rows::of($wanted, $columns, 1);
    }
}
