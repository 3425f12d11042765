<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;

/**
 * A source with rejects that the engine can read.
 *
 * @internal
 */
interface JudgingSource extends RejectingSource
{
    /** The copy for one read, which holds its rejects until they are flushed. */
    public function reading(Backend $backend): static;

    /** Where this copy's read puts its rejects; null if it throws them. */
    public function rejects(): ?RejectWriter;

    /**
     * Rejects the records that the engine has set aside, unless they turn out to be sound.
     *
     * @param array<int, string> $texts whole records by their offsets, ascending
     * @param array<int, int> $lines by the same
     * @return array{list<Rows>, list<int>} the body columns of the sound ones, and their offsets
     */
    public function judge(SourceFile $file, array $texts, array $lines, Backend $backend): array;
}
