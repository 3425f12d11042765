<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Foundation\Exception\DataDependentSchemaException;
use Flow\ETL\Functions\Join\Expression;
use Flow\ETL\IO\Extractor\ExtractorFactory;
use Flow\ETL\Operators\Spill\Budget;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Schema;

/**
 * A join whose right side is made for each left batch. It has no steps: a trigger replaces it, and all that comes
 * before it, by a source.
 *
 * @internal
 */
final class JoinEach implements Node
{
    public function __construct(
        public readonly ExtractorFactory $factory,
        public readonly Expression $on,
        public readonly JoinType $type,
        public readonly Budget $budget,
    ) {}

    /**
     * Cuts a plan where planning has to stop.
     *
     * @return array{LogicalPlan, list<LogicalPlan>} the input of the first node whose columns depend on rows, and the nodes from there up
     */
    public static function split(LogicalPlan $plan): array
    {
        $spine = $plan->spine();

        foreach ($spine as $index => $part) {
            $hasClosure = static fn(LogicalPlan $input): bool => $input->has(UntypedClosure::class);

            if (
                $part->node instanceof self
                || $part->node instanceof UntypedClosure
                || $index > 0 && array_filter(array_slice($part->inputs, 1), $hasClosure) !== []
            ) {
                return [$part->inputs[0], array_slice($spine, $index)];
            }
        }

        return [$plan, []];
    }

    public function details(): array
    {
        return ['Changes columns known only at run time'];
    }

    public function steps(Schema $input, bool $afterWrite): array
    {
        throw DataDependentSchemaException::joinEach();
    }

    public function needs(array $wanted, Schema $input): array
    {
        return $input->names();
    }
}
