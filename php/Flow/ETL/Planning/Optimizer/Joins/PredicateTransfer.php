<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Joins;

use Flow\ETL\Planning\Logical\Estimates;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Hold;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Physical\KeyTransfer;

/**
 * Puts key filters between the inputs of each run of joins. The joins stay as they are, and so does the order of rows.
 *
 * @internal
 */
final class PredicateTransfer
{
    /** Holding so many costs next to nothing. */
    private const FEW_ROWS = 1000;

    private readonly Estimates $estimates;

    private int $held = 0;

    public function __construct(
        private readonly int $fewestRows,
    ) {
        $this->estimates = new Estimates(isRough: true);
    }

    public function rewrite(LogicalPlan $plan): LogicalPlan
    {
        $source = $plan->joins ? $plan->source() : null;

        return match (true) {
            $source === null => $plan,
            $source->node instanceof Join => $plan->withSource($this->transfer(new JoinGraph($source))),
            default => $plan->mapInputs($this->rewrite(...)),
        };
    }

    private function transfer(JoinGraph $graph): LogicalPlan
    {
        $order = new InputOrder($graph, $this->estimates, $this->fewestRows);
        [$keys, $mostRows, $inputs] = [[], [], []];

        foreach ($order->filters as $input => $filters) {
            foreach ($filters as [, $giver, $column]) {
                $keys[$giver][$column] = $column;
                $mostRows[$giver] = max($mostRows[$giver] ?? self::FEW_ROWS, intdiv(
                    $order->scanned[$input],
                    InputOrder::ROWS_PER_KEY,
                ));
            }
        }

        foreach ($order->filters as $input => $filters) {
            $plan = $this->rewrite(
                $filters === []
                    ? $graph->inputs[$input]
                    : KeyRoutes::push(
                        $graph->inputs[$input],
                        array_map(
                            static fn(array $filter): KeyTransfer => new KeyTransfer(
                                $filter[0],
                                $inputs[$filter[1]]->physical(),
                                $filter[2],
                                $graph->castsKeys,
                            ),
                            $filters,
                        ),
                    ),
            );
            $inputs[$input] = isset($keys[$input], $mostRows[$input])
                ? $plan->then(new Hold(++$this->held, array_values($keys[$input]), $mostRows[$input]))
                : $plan;
        }

        return $graph->over($inputs);
    }
}
