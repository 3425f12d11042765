<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\SourceFile;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\Native\Shape;
use Generator;

/**
 * An opened file source whose format the engine can read. FileScan asks it all this.
 *
 * @internal
 */
interface NativeSource
{
    /** Whether the format's reader passes over the offset of the criteria, so that no step has to. */
    public function appliesOffset(): bool;

    /** Null for a file that PHP must read. */
    public function nativeFile(SourceFile $file, Schema $body): ?NativeFile;

    /**
     * @param Schema $body the wanted columns that are in the files
     * @param Schema $output those, and then the constants
     *
     * @return !Shape::FormatOptions
     */
    public function nativeOptions(Schema $body, Schema $output, Criteria $criteria): array;

    /** Why PHP has to read these columns, if it has to. */
    public function nativeRefusal(Schema $body): ?string;

    /**
     * Reads what the engine has declined. Yields the rows before a bad record, then throws.
     *
     * @param ?array{int, int} $range bytes of a text or rows of a binary file; null for all. A reader that counts its
     *     records adds how many come before them
     *
     * @return Generator<int, Rows>
     */
    public function readRange(SourceFile $file, ?array $range, Schema $wanted, Backend $backend): Generator;
}
