<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Explain;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\IO\Database\RunTransaction;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Fork;
use Flow\ETL\Planning\Logical\Node\Join;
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
        $top = $outline->chain($plan);
        $last = $plan->nodes[count($plan->nodes) - 1] ?? null;
        $result = ['Rows this plan hands out: to the trigger, or to the node reading it'];
        $consumers = match (true) {
            $trigger !== Trigger::run => [...$outline->writes, $outline->item('Result', $result, [$top])],
            $last instanceof Write, $last instanceof Fork => $outline->writes,
            default => [...$outline->writes, $top],
        };

        return count($consumers) === 1 ? $consumers[0] : new Item(self::OUTPUTS, [], $consumers);
    }

    /** @return Item the last node that is not a write */
    private function chain(LogicalPlan $plan): Item
    {
        return $this->above($this->item('Read', $plan->read->details(), []), $plan->nodes);
    }

    /** @param list<Node> $nodes */
    private function above(Item $top, array $nodes): Item
    {
        foreach ($nodes as $node) {
            if ($node instanceof Fork) {
                $this->above($top, $node->nodes);

                continue;
            }

            if ($node instanceof Write && $node->loader instanceof RunTransaction) {
                $this->writes[] = $this->item('Transaction', [], [$top]);

                continue;
            }

            $item = $node instanceof Join ? $this->item($node->isCross() ? 'CrossJoin' : 'Join', $node->details(), [
                    $top,
                    $this->chain($node->right),
                ]) : $this->item(Expressions::shortName($node), $node->details(), [$top]);

            if ($node instanceof Write) {
                $this->writes[] = $item;
            } else {
                $top = $item;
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
