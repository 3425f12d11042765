<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

/**
 * A source that infers its schema from a sample. A later row or file that needs a wider type, a first type or
 * another column ends its read with CorruptedRecordException or InferredSchemaException, and the run may start over.
 *
 * @internal
 */
interface SampledSource extends ChangingSource
{
    /**
     * A copy that infers from every row of every file, and matches their columns by name.
     * Null if that could not help: the schema is declared, or bad records are set aside, or it is that copy.
     */
    public function widened(): ?static;
}
