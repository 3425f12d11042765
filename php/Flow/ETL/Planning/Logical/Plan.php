<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Closure;
use Flow\ETL\IO\Extractor\Statistics;

/** What `explain()` returns. A stage is worked out when it is asked for, so the unoptimized one touches no file. */
final class Plan
{
    /**
     * @internal
     * @param Closure(Stage, Format): string $print
     * @param Closure(): Statistics $estimate
     */
    public function __construct(
        private readonly Closure $print,
        private readonly Closure $estimate,
    ) {}

    public function toString(Stage $stage = Stage::optimized, Format $format = Format::tree): string
    {
        return ($this->print)($stage, $format);
    }

    /** @internal The rows and bytes that the optimizer expects of the result. */
    public function estimate(): Statistics
    {
        return ($this->estimate)();
    }
}
