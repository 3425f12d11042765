<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Parquet\IO\Loader;

use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Format\FileWrite;
use Flow\ETL\IO\Loader\FileWriter;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\IO\RowCaster;
use Flow\ETL\Values\Rows;

/**
 * Pushes batches from PHP into a native write: the partition columns, then those to store.
 *
 * @internal
 */
final class ParquetWriter implements FileWriter
{
    private readonly Run $run;

    /** @param ?RowCaster $caster gives the columns to store, if they are not the layout's own */
    public function __construct(
        private readonly WriteLayout $layout,
        private readonly ?RowCaster $caster,
        FileWrite $write,
        Resources $resources,
        bool $isParallel,
    ) {
        $this->run = new Run(null, [$write], $resources, pushesAhead: $isParallel);
    }

    public function abort(): void
    {
        $this->run->close();
    }

    public function finish(): void
    {
        $this->run->push(null);
    }

    public function write(Rows $rows): void
    {
        $body = array_map($rows->columnAt(...), $this->layout->bodyIndexes);

        foreach ($this->caster?->cast($rows) ?? [] as $cast) {
            $body = $cast->columnList();
        }

        $columns = [...array_map($rows->columnAt(...), $this->layout->partitionIndexes), ...$body];

        $this->run->push(Run::unwrap($columns, $rows->count()));
    }
}
