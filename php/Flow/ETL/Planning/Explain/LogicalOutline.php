<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Explain;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Database\RunTransaction;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node\Composed;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Fork;
use Flow\ETL\Planning\Logical\Node\Join;
use Flow\ETL\Planning\Logical\Node\Prune;
use Flow\ETL\Planning\Logical\Node\Write;
use Flow\ETL\Planning\Logical\Trigger;

/**
 * A write passes its rows on unchanged, so it is shown as a consumer beside the rest of the chain.
 *
 * @internal
 */
final class LogicalOutline
{
    public const OUTPUTS = 'Outputs';

    private int $number = 0;

    /** @var list<Item> */
    private array $writes = [];

    public static function of(LogicalPlan $plan, Trigger $trigger): Item
    {
        $outline = new self();
        $top = $outline->top($plan);
        $last = $plan->node;
        $result = ['Rows this plan hands out: to the trigger, or to the node reading it'];
        $consumers = match (true) {
            $trigger !== Trigger::run => [...$outline->writes, $outline->item('Result', $result, [$top])],
            $last instanceof Write, $last instanceof Fork => $outline->writes,
            default => [...$outline->writes, $top],
        };

        return count($consumers) === 1 ? $consumers[0] : new Item(self::OUTPUTS, [], $consumers);
    }

    /**
     * @param ?Item $inlet what the side of a fork reads
     * @return Item the last node that is not a write
     */
    private function top(LogicalPlan $plan, ?Item $inlet = null): Item
    {
        $spine = $plan->spine();
        $first = array_shift($spine);
        $inputs = [];

        foreach ($first->inputs as $position => $input) {
            $inputs[] = $this->top($input, $position === 0 ? $inlet : null);
        }

        $top = ($inputs === [] ? $inlet : null) ?? $this->item(
            Expressions::shortName($first->node),
            $first->node->details(),
            $inputs,
        );

        foreach ($spine as $part) {
            $node = $part->node;

            if ($node instanceof Fork) {
                $this->top($part->inputs[1], $top);
            } elseif ($node instanceof Write) {
                $this->writes[] = $node->loader instanceof RunTransaction
                    ? $this->item('Transaction', [], [$top])
                    : $this->item('Write', $node->details(), [$top]);
            } elseif ($node instanceof Join) {
                $top = $this->item($node->isCross() ? 'CrossJoin' : 'Join', $node->details(), [
                    $top,
                    $this->top($part->inputs[1]),
                ]);
            } elseif (!$node instanceof Prune && !($node instanceof Filter && $node->isHint)) {
                // Those two only carry columns and conditions down to a read, which shows them.
                $top = $this->item(
                    $node instanceof Composed ? $node->name() : Expressions::shortName($node),
                    $node->details(),
                    [$top, ...array_map($this->top(...), array_slice($part->inputs, 1))],
                );
            }
        }

        return $top;
    }

    /**
     * @param list<string> $lines
     * @param list<Item> $inputs
     */
    private function item(string $name, array $lines, array $inputs): Item
    {
        return new Item('#' . ++$this->number . " {$name}", $lines, $inputs);
    }
}
