<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Functions\Aggregate\Average;
use Flow\ETL\Functions\Aggregate\Count;
use Flow\ETL\Functions\Aggregate\First;
use Flow\ETL\Functions\Aggregate\Last;
use Flow\ETL\Functions\Aggregate\Max;
use Flow\ETL\Functions\Aggregate\Min;
use Flow\ETL\Functions\Aggregate\Sum;
use Flow\ETL\Functions\AggregatingFunction;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\NoKernel;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\Operators\Processor\GroupByAggregationProcessor;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\Column\NativeType;

/** @internal */
final class AggregatePart implements Part
{
    /** @var list<array<string, mixed>> */
    private readonly array $aggregations;

    /** @throws NoKernel */
    public function __construct(
        private readonly GroupByAggregationProcessor $step,
    ) {
        foreach ($step->keys as $key) {
            if ($this->kind($key)->isNested()) {
                throw new NoKernel('grouping by nested values has no native kernel');
            }
        }

        $this->aggregations = array_map($this->encode(...), $step->aggregations, $step->arguments);
    }

    public function description(): array
    {
        return ['aggregate' => [
            'input' => array_column(NativeType::fields($this->step->input()), 'type'),
            'keys' => $this->step->keys,
            'aggregations' => $this->aggregations,
        ]];
    }

    /** The engine asks only when a sum overflows. */
    public function answer(Request $request): Answer
    {
        $position = $request->number('aggregation');

        return new Answer(failure: EvaluationException::sumOverflow(
            $this->step->input()->names()[(int) $this->step->arguments[$position]],
            $this->step->output()->all()[count($this->step->keys) + $position]->type()->toString(),
        ));
    }

    /** @return array<string, mixed> */
    private function encode(AggregatingFunction $function, ?int $column): array
    {
        $kind = $column === null ? ColumnKind::Null : $this->kind($column);
        $isSummable = static fn(bool $exact): bool => (
            $kind === ColumnKind::Integer
            || $kind === ColumnKind::Decimal
            || $kind === ColumnKind::Float
            && !$exact
        );
        $isRanked = $kind !== ColumnKind::Boolean && $kind !== ColumnKind::Null;

        return match (true) {
            $function instanceof Count => ['count' => $column],
            $function instanceof First => ['first' => $column],
            $function instanceof Last => ['last' => $column],
            $function instanceof Min && $isRanked => ['min' => $column],
            $function instanceof Max && $isRanked => ['max' => $column],
            $function instanceof Sum && $isSummable($function->exact) => ['sum' => $column],
            $function instanceof Average && $isSummable($function->exact) && self::roundsNatively($function) => [
                'average' => [
                    $column,
                    ['scale' => $function->scale, 'rounding' => strtolower($function->rounding->name)],
                ],
            ],
            default => throw new NoKernel(
                Expressions::shortName($function) . " of {$kind->value} has no native kernel with these options",
            ),
        };
    }

    private static function roundsNatively(Average $average): bool
    {
        return $average->rounding !== Rounding::UNNECESSARY && $average->scale >= 0 && $average->scale <= 0xffff;
    }

    private function kind(int $column): ColumnKind
    {
        return ColumnKind::of($this->step->input()->all()[$column]->type());
    }
}
