<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime\Native;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\IO\Native\Answer;
use Flow\ETL\IO\Native\Description\NoKernel;
use Flow\ETL\IO\Native\Description\Plan;
use Flow\ETL\IO\Native\Feed;
use Flow\ETL\IO\Native\Part;
use Flow\ETL\IO\Native\Request;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Runtime\Engine\Consumer;
use Flow\ETL\Runtime\Executor;
use Flow\ETL\Runtime\FlowContext;
use Flow\ETL\Values\Column\NativeType;

/**
 * Runs a join's right side as a plan of its own, when the engine asks for its batches.
 *
 * @internal
 */
final class JoinPart implements Part
{
    private readonly string $description;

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

        if ($layout->alternatives !== null) {
            throw new NoKernel('a join on any of several conditions has no native kernel');
        }

        $this->description = Plan::step([
            'join' => [
                [
                    'kind' => $layout->type->value,
                    'left' => NativeType::types($layout->left),
                    'right' => NativeType::types($layout->right),
                    'left_keys' => Settings::keys($layout->left, $layout->leftKeys),
                    'right_keys' => $layout->rightKeys,
                    'columns' => $layout->columns,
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
        $context = $this->context ?? throw new InvalidLogicException('A join that is only explained cannot run.');
        $this->right ??= new Feed(Executor::run($this->buildSide, $context, Consumer::engine));

        return $this->right->answer($request);
    }
}
