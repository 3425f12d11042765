<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Closure;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\FileWriter;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Native\Shape;

/**
 * Pushes batches from PHP into the native write of a binary format: the partition columns, then those to store.
 *
 * @internal
 */
final class PushedWriter implements FileWriter
{
    private readonly Run $run;

    /**
     * @param !Shape::FormatOptions $format
     * @param Schema $stored the columns that the format gets
     * @param ?Closure(Rows): list<Column> $convert gives those, if they are not the layout's own
     */
    public function __construct(
        FileLoader $loader,
        private readonly WriteLayout $layout,
        array $format,
        Schema $stored,
        Backend $backend,
        private readonly ?Closure $convert = null,
    ) {
        $keys = array_keys($layout->partitionIndexes);
        $body = array_map(static fn(int $index): int => count($keys) + $index, array_keys($stored->all()));
        $pushed = new WriteLayout($keys, $body, $stored, $layout->maxRowsPerFile);

        $this->run = new Run(
            null,
            [new FileWrite($format, $pushed, $loader, passesOn: false)],
            $loader->staging()->resources,
            // PhpBackend is the reference for the order of errors, so it waits for each batch.
            pushesAhead: $backend->isNative(),
        );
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
        $body = $this->convert === null
            ? array_map($rows->columnAt(...), $this->layout->bodyIndexes)
            : ($this->convert)($rows);

        $columns = [...array_map($rows->columnAt(...), $this->layout->partitionIndexes), ...$body];
        $this->run->push(Run::unwrap($columns, $rows->count()));
    }
}
