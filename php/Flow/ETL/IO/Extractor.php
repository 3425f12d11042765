<?php

declare(strict_types=1);

namespace Flow\ETL\IO;

use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\Signal;
use Flow\ETL\IO\Extractor\Statistics;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Generator;

/** A source of rows. */
interface Extractor
{
    /**
     * Yields batches, and ends as soon as a yield returns Signal::STOP.
     *
     * @return Generator<int, Rows, ?Signal, void>
     */
    public function extract(Backend $backend, Criteria $criteria): Generator;

    /** Whether a second extract() gives the rows again. */
    public function isRepeatable(): bool;

    public function schema(): Schema;

    public function statistics(): Statistics;

    public function withSchema(Schema $schema): static;
}
