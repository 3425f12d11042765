<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\DecliningPart;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\Operators\Transformer\SchemaValidationTransformer;

/**
 * The nulls that `match()` forbids. The engine declines a batch that has one, and PHP words the error.
 *
 * @internal
 */
final class ValidationPart implements DecliningPart
{
    public function __construct(
        private readonly SchemaValidationTransformer $step,
    ) {}

    public function description(): string
    {
        $checks = [];

        foreach ($this->step->required as $name) {
            $checks[] = ['not' => ['is_null' => ['not_null' => ['column' => $this->step->input()->indexOf($name)]]]];
        }

        return Plan::step(['rows' => ['filter' => ['all' => $checks]]]);
    }

    public function name(): string
    {
        return 'match';
    }

    public function answer(Request $request): Answer
    {
        $rows = $request->rows ?? throw new InvalidLogicException('The engine declined no rows.');
        $outcome = $this->step->check(Run::wrap($rows, $this->step->input()), $request->number('first_row'));

        return new Answer($outcome->rows, failure: $outcome->failure);
    }
}
