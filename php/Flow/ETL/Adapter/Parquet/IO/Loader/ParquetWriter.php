<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Parquet\IO\Loader;

use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Loader\FileWriter;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\IO\Native\FileWrite;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\Values\Column\RustBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/**
 * Pushes batches from PHP into a native write: the partition columns, then those to store.
 *
 * @internal
 */
final class ParquetWriter implements FileWriter
{
    private readonly Run $run;

    /** @param Schema $stored the columns in the files */
    public function __construct(
        private readonly WriteLayout $layout,
        private readonly Schema $stored,
        FileWrite $write,
        Resources $resources,
    ) {
        $this->run = new Run(null, [$write], $resources);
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
        $body = $this->stored === $this->layout->body
            ? array_map($rows->columnAt(...), $this->layout->bodyIndexes)
            : $rows->castTo($this->stored, new RustBackend())->columnList();
        $columns = [...array_map($rows->columnAt(...), $this->layout->partitionIndexes), ...$body];

        $this->run->push(Run::unwrap($columns, $rows->count()));
    }
}
