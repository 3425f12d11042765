<?php

declare(strict_types=1);

namespace Flow\ETL\API\Verbs;

use Flow\ETL\API\Arguments;
use Flow\ETL\API\DataFrame;
use Flow\ETL\IO\Formatter;
use Flow\ETL\IO\Formatter\AsciiTableFormatter;
use Flow\ETL\IO\Formatter\Row\ASCIISchemaFormatter;
use Flow\ETL\IO\Formatter\Schema\SchemaFormatter;
use Flow\ETL\Runtime\FirstRows;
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
    /**
     * Yields each batch as a list of rows.
     *
     * @return Generator<int, list<array<array-key, mixed>>>
     */
    public function getAsArray(): Generator
    {
        foreach ($this->get() as $rows) {
            yield $rows->toArray();
        }
    }

    /**
     * Yields each row as an array.
     *
     * @return Generator<int, array<array-key, mixed>>
     */
    public function getEachAsArray(): Generator
    {
        foreach ($this->get() as $rows) {
            foreach ($rows->toArray() as $row) {
                yield $row;
            }
        }
    }

    /**
     * The first rows as a table, with cells cut to `$truncate` characters.
     *
     * @param int $limit
     * @param int|bool $truncate
     * @param Formatter $formatter
     */
    public function display(
        mixed $limit = 20,
        mixed $truncate = 20,
        mixed $formatter = new AsciiTableFormatter(),
    ): string {
        return $this->table('display', $limit, $truncate, $formatter);
    }

    /**
     * Prints what `display()` returns; a null limit prints every row.
     *
     * @param ?int $limit
     * @param int|bool $truncate
     * @param Formatter $formatter
     */
    public function printRows(
        mixed $limit = 20,
        mixed $truncate = 20,
        mixed $formatter = new AsciiTableFormatter(),
    ): void {
        echo $this->table('printRows', $limit, $truncate, $formatter);
    }

    /**
     * Prints the columns and their types.
     *
     * @param SchemaFormatter $formatter
     */
    public function printSchema(mixed $formatter = new ASCIISchemaFormatter()): void
    {
        Arguments::expect('printSchema', $formatter, SchemaFormatter::class);

        echo $formatter->format($this->schema());
    }

    /** @param ?int $limit */
    abstract public function fetch(mixed $limit = null): Rows;

    /** @return Generator<int, Rows> */
    abstract public function get(): Generator;

    abstract public function schema(): Schema;

    /** @param ?int $limit */
    abstract public function limit(mixed $limit): DataFrame;

    private function table(string $verb, mixed $limit, mixed $truncate, mixed $formatter): string
    {
        $limit = $limit === null ? null : Arguments::rowCount($verb, $limit);
        $truncate = is_bool($truncate) ? $truncate : Arguments::integer($verb, $truncate);
        $formatter = Arguments::instance($verb, $formatter, Formatter::class);

        if ($limit === null || $limit === PHP_INT_MAX || !$formatter instanceof AsciiTableFormatter) {
            return $formatter->format($this->fetch($limit), $truncate);
        }

        $frame = $this->limit($limit + 1);
        $first = FirstRows::of($frame->query(), $limit, $frame->plan->writes);

        return $formatter->format($first->rows, $truncate, $first->hasMore);
    }
}
