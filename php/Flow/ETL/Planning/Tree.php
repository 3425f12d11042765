<?php

declare(strict_types=1);

namespace Flow\ETL\Planning;

/**
 * The shape that the logical and the physical plan share. Rows flow from the inputs to their parent.
 *
 * @internal
 */
abstract class Tree
{
    private const ANCHOR_SPACING = 256;

    /** @var list<static> declared before the anchor, so that it is let go first */
    public readonly array $inputs;

    private readonly int $depth;

    /**
     * A node further down. PHP frees nested objects by recursion, which overflows the stack in a long chain. This
     * reference stops the recursion there, and is itself let go only after the stack has unwound.
     */
    private readonly ?self $anchor;

    /** @param list<static> $inputs */
    public function __construct(array $inputs)
    {
        $this->inputs = $inputs;
        $first = $inputs[0] ?? null;
        $this->depth = $first === null ? 0 : $first->depth + 1;
        $this->anchor = ($this->depth % self::ANCHOR_SPACING) === 0 ? $first : $first?->anchor;
    }

    /** @return non-empty-list<static> the nodes that one stream of rows passes: a source or a union, up to this one */
    final public function spine(): array
    {
        $spine = [$this];

        for ($plan = $this; !$plan->startsStream(); $plan = $plan->inputs[0]) {
            $spine[] = $plan->inputs[0];
        }

        /** @var non-empty-list<static> */
        return array_reverse($spine);
    }

    /** False if the rows of its first input stream through it. */
    abstract protected function startsStream(): bool;
}
