<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Extractor;

use Closure;
use Flow\ETL\Adapter\XML\IO\Columns\Layout;
use Flow\ETL\Adapter\XML\IO\Columns\RowReader;
use Flow\ETL\Adapter\XML\IO\Records\Faults;
use Flow\ETL\Adapter\XML\IO\Records\Malformed;
use Flow\ETL\Adapter\XML\IO\Records\Record;
use Flow\ETL\Foundation\Exception\CorruptedRecordException;
use Flow\ETL\Foundation\Hidden;
use Flow\ETL\IO\Format\DecodedBlock;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/** @internal Turns the records of one file into rows. */
final readonly class BodyReader
{
    /** So that short rows with many absent columns take little memory. */
    private const ROWS_AT_ONCE = 256;

    /**
     * @param ?Layout $layout null for a column of documents
     * @param Schema $checked the columns whose values must fit their types
     * @param Schema $wanted some of those, and maybe the places of the rows
     */
    public function __construct(
        private string $path,
        private ?Layout $layout,
        private Schema $checked,
        private Schema $wanted,
        private Backend $backend,
    ) {}

    /**
     * Good rows and corrupted records, in file order.
     *
     * @param list<Record> $all
     * @param Closure(int): int $lineAt
     * @return Generator<int, Rows|CorruptedRecordException>
     * @throws Malformed
     */
    public function read(array $all, Closure $lineAt): Generator
    {
        foreach (array_chunk($all, self::ROWS_AT_ONCE) as $records) {
            [$columns, $faults] = $this->layout === null
                ? $this->documents($records)
                : $this->columns($records, $this->layout);
            $offsets = array_map(static fn(Record $record): int => $record->offset, $records);
            $lines = $this->wanted->has(Hidden::LINE) ? array_map($lineAt, $offsets) : [];
            $rows = new DecodedBlock(
                $columns + [Hidden::OFFSET => $offsets, Hidden::LINE => $lines],
                $this->wanted,
                $this->backend,
            );

            foreach ($records as $row => $record) {
                $fault = mb_check_encoding($record->text, 'UTF-8') ? $faults[$row] ?? null : Faults::notUtf8();

                if ($fault !== null) {
                    yield from $rows->before($row, skipped: 1);

                    $line = $lines[$row] ?? $lineAt($record->offset);

                    yield new CorruptedRecordException(
                        $this->path,
                        $record->offset,
                        $line,
                        $fault->reason,
                        $record->text,
                        null,
                        $fault->waysOut,
                    );
                }
            }

            yield from $rows->before(count($records));
        }
    }

    /**
     * @param list<Record> $records
     * @return array{array<array-key, list<mixed>>, array<int, Fault>}
     */
    private function columns(array $records, Layout $layout): array
    {
        $reader = new RowReader($records);
        $columns = $reader->columns($layout->row($this->checked), $layout->skipped($this->checked));

        return [$columns, $reader->faults];
    }

    /**
     * @param list<Record> $records
     * @return array{array<array-key, list<mixed>>, array<int, Fault>}
     */
    private function documents(array $records): array
    {
        [$texts, $faults] = [[], []];

        foreach ($this->checked->count() === 0 ? [] : $records as $row => $record) {
            try {
                $texts[] = Documents::text($record);
            } catch (Malformed $malformed) {
                [$texts[], $faults[$row]] = [null, $malformed->offset === null ? $malformed->fault : throw $malformed];
            }
        }

        return [[Documents::COLUMN => $texts], $faults];
    }
}
