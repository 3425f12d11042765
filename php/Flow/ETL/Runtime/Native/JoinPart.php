<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\DecliningPart;
use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Native\Feed;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\IO\Native\Run;
use Flow\ETL\Operators\Join\PairTest;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Runtime\Engine\Consumer;
use Flow\ETL\Runtime\Executor;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Column\PhpColumn;
use Flow\ETL\Values\Column\RustBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Native\BooleanType;

/**
 * Runs a join's right side as a plan of its own, when the engine asks for its batches, and tests the pairs that a kernel
 * declines.
 *
 * @internal
 */
final class JoinPart implements DecliningPart
{
    private readonly string $description;

    private readonly ?PairTest $test;

    private ?Feed $right = null;

    /**
     * @param ?FlowContext $context null if the plan is only explained
     *
     * @throws NoKernel
     */
    public function __construct(
        JoinStep $step,
        private readonly PhysicalPlan $buildSide,
        private readonly ?FlowContext $context,
    ) {
        $layout = $step->layout;
        $this->test = $layout->condition?->test;
        $this->description = Plan::step([
            'join' => [
                [
                    'kind' => $layout->type->value,
                    'left' => NativeType::types($layout->left),
                    'right' => NativeType::types($layout->right),
                    'keys' => Settings::joinKeys($layout->keys),
                    'columns' => $layout->columns,
                    'condition' => $layout->condition === null
                        ? null
                        : JoinConditionEncoder::encode($layout->condition, $layout),
                ],
                Settings::spilling($step->budget),
            ],
        ]);
    }

    public function description(): string
    {
        return $this->description;
    }

    public function name(): string
    {
        return 'join: ' . implode(', ', $this->test?->schema->names() ?? []);
    }

    public function answer(Request $request): Answer
    {
        if ($this->test !== null && $request->rows !== null) {
            [$verdicts, $failure] = $this->test->judge(
                Run::wrap($request->rows, $this->test->schema),
                new RustBackend(),
            );
            $schema = new Schema(new Definition('matches', new BooleanType(), true));

            return new Answer(
                Rows::of($schema, [new PhpColumn(new BooleanType(), $verdicts)], count($verdicts)),
                failure: $failure,
            );
        }

        $context = $this->context ?? throw new InvalidLogicException('A join that is only explained cannot run.');
        $this->right ??= new Feed(Executor::run($this->buildSide, $context, Consumer::engine));

        return $this->right->answer($request);
    }
}
