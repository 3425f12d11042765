<?php

declare(strict_types=1);

namespace Flow\ETL\Foundation;

/** One stage of a run, at one moment. Times count from the start of the run. */
final class StageProgress
{
    /**
     * @param string $name `read`, `sort`, `group_by`, `join`, `window`, `repartition` or `commit`
     * @param ?string $location of a source's files
     * @param int $count the rows that it has given
     * @param ?int $total null if it is not known
     * @param ?float $endedAtSeconds when the run last went on to another stage; null while it is in this one
     */
    public function __construct(
        public readonly ?int $id,
        public readonly string $name,
        public readonly ProgressUnit $unit,
        public readonly ?string $location,
        public readonly int $count,
        public readonly ?int $total,
        public readonly float $startedAtSeconds,
        public readonly ?float $endedAtSeconds,
    ) {}
}
