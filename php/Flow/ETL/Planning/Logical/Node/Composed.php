<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Closure;
use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Planning\Logical\CallSites;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Shorthand;
use Flow\ETL\Values\Schema;

/**
 * A shorthand with one input. It stands in a chain, where it counts as the node that it is printed as.
 *
 * @internal
 */
final class Composed extends Shorthand implements Node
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

    public function expand(array $inputs): LogicalPlan
    {
        return $inputs[0]->then(...$this->nodes($inputs[0]->schema()));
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
        throw new InvalidLogicException('A plan has to be opened before it is bound.');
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
