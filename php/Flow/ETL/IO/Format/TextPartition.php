<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Format;

use Flow\ETL\IO\Layout\Commit\StagedFile;

/**
 * The file that a partition's rows go to at the moment, and the text that waits to be added to it.
 *
 * @internal
 */
final class TextPartition
{
    public string $buffer = '';

    public ?StagedFile $file = null;

    public int $rows = 0;

    /** @param list<mixed> $values physical values of the partition columns */
    public function __construct(
        public readonly array $values,
    ) {}
}
