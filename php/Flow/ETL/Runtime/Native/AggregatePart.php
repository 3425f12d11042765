<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Functions\Aggregate\NumberAggregate;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\Description\AggregateEncoder;
use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\Operators\Aggregate\GroupByAggregationProcessor;
use Flow\ETL\Values\Column\NativeType;
use Flow\Types\Type;

/** @internal */
final class AggregatePart implements Part
{
    private readonly string $description;

    /** @throws NoKernel */
    public function __construct(
        private readonly GroupByAggregationProcessor $step,
    ) {
        $this->description = Plan::step([
            'aggregate' => [
                [
                    'input' => NativeType::types($step->input()),
                    'keys' => $step->keys,
                    'aggregations' => array_map(
                        static fn(AggregatingFunction $function, ?int $column): array => AggregateEncoder::encode(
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
        ]);
    }

    public function description(): string
    {
        return $this->description;
    }

    public function answer(Request $request): Answer
    {
        $position = $request->number('aggregation');

        return self::overflow(
            $this->step->aggregations[$position],
            $this->step->output()->all()[count($this->step->keys) + $position]->type(),
        );
    }

    /** The answer to the engine, which asks only when a result does not fit its type. */
    public static function overflow(?AggregatingFunction $function, Type $type): Answer
    {
        return new Answer(
            failure: $function instanceof NumberAggregate
                ? $function->overflow($type)
                : throw new InvalidLogicException('Only an aggregate of numbers can overflow.'),
        );
    }
}
