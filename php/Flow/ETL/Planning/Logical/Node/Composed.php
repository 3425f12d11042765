<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Closure;
use Flow\ETL\Planning\Logical\CallSites;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Schema;

/**
 * A verb that takes several plain nodes, which depend on the columns of its input. They replace it before the optimizer runs.
 *
 * @internal
 */
final class Composed implements Node
{
    /** @var ?array{Schema, list<Node>} kept, since the optimizer knows a frame that is used twice by its nodes */
    private ?array $lowered = null;

    /**
     * @param class-string<Node> $verb the node that it is printed as
     * @param list<string> $details
     * @param Closure(Schema): list<Node> $lower
     */
    public function __construct(
        public readonly string $verb,
        private readonly array $details,
        private readonly Closure $lower,
    ) {}

    public static function replacedIn(LogicalPlan $plan): LogicalPlan
    {
        $nodes = [];

        for ($part = $plan; ($node = $part->node) instanceof Node; $part = $part->inputs[0]) {
            array_push(
                $nodes,
                ...$node instanceof self ? array_reverse($node->nodes($part->inputs[0]->schema())) : [$node],
            );
        }

        return $plan->withChain(array_reverse($nodes))->mapInputs(self::replacedIn(...));
    }

    public function name(): string
    {
        return substr($this->verb, (int) strrpos($this->verb, '\\') + 1);
    }

    public function details(): array
    {
        return $this->details;
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        $steps = [];

        foreach ($this->nodes($input) as $node) {
            foreach ($node->steps($input, $afterWrite) as $step) {
                [$steps[], $input] = [$step, $step->output()->settled()];
            }
        }

        return $steps;
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $input->names();
    }

    /** @return list<Node> */
    public function nodes(Schema $input): array
    {
        if ($this->lowered === null || !$this->lowered[0]->isSame($input)) {
            $this->lowered = [
                $input,
                array_map(fn(Node $node): Node => CallSites::inherit($node, $this), ($this->lower)($input)),
            ];
        }

        return $this->lowered[1];
    }
}
