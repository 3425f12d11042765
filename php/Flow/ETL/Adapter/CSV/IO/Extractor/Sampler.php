<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

/** @internal Reads the start of a file for type inference. */
interface Sampler
{
    /**
     * Stops after the first well-formed record with which there are both this many rows and this many
     * bytes since the file's data offset. Corrupted records are passed over and count only as bytes.
     */
    public function sample(CSVFile $file, int $rows, int $bytes): Sample;
}
