<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\RowArrays;
use Flow\ETL\Values\Schema;
use Generator;

/**
 * Converts the rows of `from_array()`, and sets aside those that do not fit the schema.
 *
 * @internal
 */
final class ArrayRejects
{
    /** After a bad row, so many are tried at once. Trying all the rest each time would take quadratic time. */
    private const TRIED_ROWS = 16;

    /**
     * @param iterable<int, list<array<array-key, mixed>>> $batches by the number of their first rows
     * @return Generator<int, Rows> the runs of good rows, by the same
     */
    public static function convert(
        iterable $batches,
        Schema $schema,
        RejectWriter $rejects,
        Backend $backend,
    ): Generator {
        foreach ($batches as $first => $batch) {
            for ($from = 0, $length = count($batch); $from < count($batch); $from += $taken) {
                $part = array_slice($batch, $from, $length);
                $mismatch = null;

                try {
                    $rows = RowArrays::toRows($part, $schema, $backend);
                    [$taken, $length] = [count($part), 2 * $length];
                } catch (ColumnMismatchException $failure) {
                    $mismatch = $failure;
                    $rows = RowArrays::toRows(array_slice($part, 0, (int) $mismatch->rowIndex), $schema, $backend);
                    [$taken, $length] = [$rows->count() + 1, self::TRIED_ROWS];
                }

                yield $first + $from => $rows;

                if ($mismatch !== null) {
                    $record = RowText::json($part[$taken - 1]);
                    $rejects->put([null, $first + $from + $taken, null], self::reason($mismatch), $record, null);
                }
            }
        }
    }

    /** Without the row's number, which is the offset, and without the advice to the programmer. */
    private static function reason(ColumnMismatchException $mismatch): string
    {
        $column = substr(
            (string) strstr($mismatch->getMessage(), "\", row {$mismatch->rowIndex}: ", true),
            strlen('Column "'),
        );
        $cause = $mismatch->getPrevious()?->getMessage() ?? 'the value is null or missing';

        return "column \"{$column}\": " . lcfirst(rtrim($cause, '.'));
    }
}
