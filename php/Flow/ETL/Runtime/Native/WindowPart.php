<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Functions\Aggregate\Average;
use Flow\ETL\Functions\Aggregate\Quantile;
use Flow\ETL\Functions\Window\RangeFrame;
use Flow\ETL\Functions\Window\WindowKind;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\Description\AggregateEncoder;
use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Native\Description\SpanEncoder;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\Operators\Processor\WindowProcessor;
use Flow\ETL\Values\Column\NativeType;
use Flow\Native\Shape;
use Flow\Types\Type;

/** @internal */
final class WindowPart implements Part
{
    private readonly string $description;

    /** @throws NoKernel */
    public function __construct(
        private readonly WindowProcessor $step,
    ) {
        $this->description = Plan::step([
            'window' => [
                [
                    'partition' => $step->keys,
                    'order' => Settings::order($step->input(), $step->order),
                    'argument' => $step->argument,
                    'position' => $step->index,
                    'function' => $this->function(),
                    'frame' => match (true) {
                        $step->frame instanceof RangeFrame => ['range' => SpanEncoder::range($step->frame)],
                        $step->frame->throughTies => 'running',
                        default => ['rows' => [$step->frame->start, $step->frame->end]],
                    },
                    'places' => $step->places,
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
        return AggregatePart::overflow($this->step->call->aggregate, $this->type());
    }

    /** @return !Shape::Function */
    private function function(): string|array
    {
        [$step, $aggregate] = [$this->step, $this->step->call->aggregate];

        if ($step->kind === WindowKind::Lag || $step->kind === WindowKind::Lead) {
            return ['shift' => [
                'offset' => $step->kind === WindowKind::Lag ? -$step->call->offset : $step->call->offset,
                'ignores_nulls' => $step->call->ignoresNulls,
                'default' => is_array($step->default)
                    ? throw new NoKernel('a nested default has no native form')
                    : NativeType::constant($step->default),
                'type' => NativeType::describe($this->type()),
            ]];
        }

        // A window has a kernel for whatever a group has one for.
        /** @var !Shape::Function $kernel */
        $kernel = $aggregate === null
            ? $step->kind->value
            : array_key_first(AggregateEncoder::encode($aggregate, $step->input(), $step->argument));

        return match (true) {
            $aggregate instanceof Average => ['average' => AggregateEncoder::mean($aggregate, $step->input())],
            $aggregate instanceof Quantile => ['quantile' => AggregateEncoder::fraction($aggregate, $step->input())],
            default => $kernel,
        };
    }

    private function type(): Type
    {
        return $this->step->output()->all()[$this->step->index]->type();
    }
}
