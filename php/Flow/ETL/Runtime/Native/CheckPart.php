<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\IO\Extractor\RejectLog;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\Operators\Transformer\CheckStep;
use Flow\ETL\Values\Column\RustBackend;

/**
 * The engine takes out the rows that break a rule, and PHP words their rejects or the error.
 *
 * @internal
 */
final class CheckPart implements Part
{
    /** @param ?RejectLog $log null if the plan is only explained */
    public function __construct(
        private readonly CheckStep $step,
        private readonly ?RejectLog $log,
    ) {}

    public function description(): string
    {
        return Plan::step(['check' => $this->step->outcomes]);
    }

    public function answer(Request $request): Answer
    {
        $failing = Run::wrap(
            $request->rows ?? throw new InvalidLogicException('The engine showed no rows.'),
            $this->step->input(),
        );
        /** @var non-empty-list<int> $positions */
        $positions = $request->details['rejects'];
        $seen = $request->number('first_row');
        $rejects = $this->step->writer($this->log ?? new RejectLog(), new RustBackend());

        if ($rejects === null) {
            return new Answer(failure: $this->step->violation($failing, $seen + $positions[0]));
        }

        $this->step->reject($failing, $positions, $seen, $rejects);

        return new Answer();
    }
}
