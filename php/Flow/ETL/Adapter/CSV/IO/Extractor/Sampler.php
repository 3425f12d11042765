<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Cells\Evidence;
use Flow\ETL\Adapter\CSV\IO\Records\CSVFile;

/** @internal Reads the start of a file for type inference. */
interface Sampler
{
    /**
     * Stops after the first well-formed record with which there are both this many rows and this many
     * bytes since the file's data offset. Corrupted records are passed over and count only as bytes.
     *
     * @param list<Evidence> $columns one for each name of the header, to which its cells are added
     */
    public function sample(CSVFile $file, array $columns, int $rows, int $bytes): Sample;
}
