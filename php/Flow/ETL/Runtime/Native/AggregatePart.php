<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\NoKernel;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\Operators\Processor\GroupByAggregationProcessor;
use Flow\ETL\Values\Column\NativeType;

/** @internal */
final class AggregatePart implements Part
{
    /** @var array<string, mixed> */
    private readonly array $description;

    /** @throws NoKernel */
    public function __construct(
        private readonly GroupByAggregationProcessor $step,
    ) {
        $this->description = [
            'aggregate' => [
                [
                    'input' => array_column(NativeType::fields($step->input()), 'type'),
                    'keys' => Settings::keys($step->input(), $step->keys),
                    'aggregations' => array_map(
                        static fn(AggregatingFunction $function, ?int $column): array => Aggregations::encode(
                            $function,
                            $step->input(),
                            $column,
                        ),
                        $step->aggregations,
                        $step->arguments,
                    ),
                ],
                Settings::spilling($step->budget),
            ],
        ];
    }

    public function description(): array
    {
        return $this->description;
    }

    public function answer(Request $request): Answer
    {
        $position = $request->number('aggregation');

        return Aggregations::overflow(
            $this->step->aggregations[$position],
            $this->step->output()->all()[count($this->step->keys) + $position]->type(),
        );
    }
}
