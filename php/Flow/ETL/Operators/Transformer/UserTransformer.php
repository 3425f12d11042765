<?php

declare(strict_types=1);

namespace Flow\ETL\Operators\Transformer;

use Closure;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Operators\BatchStep;
use Flow\ETL\Operators\Outcome;
use Flow\ETL\Operators\SeesBatches;
use Flow\ETL\Operators\SetsBatches;
use Flow\ETL\Operators\Transformer;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/**
 * Runs a user's Transformer and checks its answers, since later steps trust column types.
 *
 * @internal
 */
final class UserTransformer extends BatchStep implements SeesBatches, SetsBatches
{
    public function __construct(
        Schema $input,
        private readonly Transformer $transformer,
    ) {
        parent::__construct($input, $transformer->bind($input)->output);
    }

    public function start(Backend $backend): Closure
    {
        $step = $this->freshStep();

        return fn(Rows $rows, int $_firstRowIndex): Outcome => new Outcome($this->checked(
            $step->transform($rows, $backend),
            $backend,
        ));
    }

    public function functions(): array
    {
        return [];
    }

    public function label(): string
    {
        return 'Transformer: ' . Expressions::shortName($this->transformer);
    }

    private function freshStep(): Transformer
    {
        if ($this->transformer instanceof Stateful) {
            return $this->transformer->fresh()->bind($this->input())->step;
        }

        $step = $this->transformer->bind($this->input())->step;

        return $step instanceof Stateful ? $step->fresh() : $step;
    }

    private function checked(Rows $rows, Backend $backend): Rows
    {
        try {
            return $rows->isEmpty() || $rows->schema()->isSame($this->output())
                ? $rows->adoptedBy($backend)
                : $rows->matchTo($this->output(), $backend);
        } catch (Exception $mismatch) {
            throw new InvalidLogicException(
                sprintf(
                    '%s::transform() returned rows that do not fit the schema from its bind(). %s',
                    Expressions::shortName($this->transformer),
                    $mismatch->getMessage(),
                ),
                previous: $mismatch,
            );
        }
    }
}
