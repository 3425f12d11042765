<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Flow\ETL\IO\Formatter;
use Flow\ETL\IO\Formatter\ASCIISchemaFormatter;
use Flow\ETL\IO\Formatter\AsciiTableFormatter;
use Flow\ETL\IO\SchemaFormatter;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * The triggers of DataFrame that give another trigger's result as arrays or as text.
 *
 * @internal
 */
trait Views
{
    /** @return Generator<int, list<array<array-key, mixed>>> */
    public function getAsArray(): Generator
    {
        foreach ($this->get() as $rows) {
            yield $rows->toArray();
        }
    }

    /** @return Generator<int, array<array-key, mixed>> */
    public function getEachAsArray(): Generator
    {
        foreach ($this->get() as $rows) {
            foreach ($rows->toArray() as $row) {
                yield $row;
            }
        }
    }

    public function display(
        int $limit = 20,
        int|bool $truncate = 20,
        Formatter $formatter = new AsciiTableFormatter(),
    ): string {
        return $formatter->format($this->fetch($limit), $truncate);
    }

    public function printRows(
        ?int $limit = 20,
        int|bool $truncate = 20,
        Formatter $formatter = new AsciiTableFormatter(),
    ): void {
        echo $formatter->format($this->fetch($limit), $truncate);
    }

    public function printSchema(SchemaFormatter $formatter = new ASCIISchemaFormatter()): void
    {
        echo $formatter->format($this->schema());
    }

    abstract public function fetch(?int $limit = null): Rows;

    /** @return Generator<int, Rows> */
    abstract public function get(): Generator;

    abstract public function schema(): Schema;
}
