<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use Closure;
use Flow\ETL\Foundation\Hidden;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\Criteria;
use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\IO\Extractor\PlacedSource;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Physical\PartitionFilter;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Scan;
use Flow\ETL\Values\Schema;

/**
 * The source, with the work that the optimizer has moved into it.
 *
 * @internal
 */
final class Read implements Source
{
    private ?Schema $schema = null;

    /**
     * @param ?list<string> $columns null for all
     * @param list<PushedCondition> $conditions
     */
    public function __construct(
        public readonly Extractor $extractor,
        public readonly ?int $limit = null,
        public readonly int $offset = 0,
        public readonly ?array $columns = null,
        public readonly array $conditions = [],
    ) {}

    public function bind(array $inputs): PhysicalPlan
    {
        $schema = $this->schema();
        $conditions = $this->rowConditions();
        $criteria = new Criteria(
            // The source cannot tell how many rows it takes to fill a limit that comes after a filter.
            $conditions === [] ? $this->limit : null,
            $this->offset,
            $this->columns,
            array_map(static fn(ScalarFunction $condition): ScalarFunction => Expressions::bind(
                $condition,
                $schema,
            ), $this->bodyConditions()),
            $this->pathFilter(),
        );
        $scan = new PhysicalPlan(new Scan($this->extractor, $criteria, $schema, $this->pushedDetails()));

        return $conditions === [] ? $scan : $scan->then(...Filter::of($conditions)->steps($schema, afterWrite: false));
    }

    /**
     * @param ?list<string> $columns
     * @param ?list<PushedCondition> $conditions
     */
    public function with(
        ?int $limit = null,
        ?int $offset = null,
        ?array $columns = null,
        ?array $conditions = null,
    ): self {
        $read = new self(
            $this->extractor,
            $limit ?? $this->limit,
            $offset ?? $this->offset,
            $columns ?? $this->columns,
            $conditions ?? $this->conditions,
        );
        $read->schema = $this->schema;

        return $read;
    }

    /** The same read, whose rows end with their places; null if the source cannot tell them. */
    public function placed(): ?self
    {
        $columns = $this->columns === null ? null : [...$this->columns, ...Hidden::PLACE];

        return $this->extractor instanceof PlacedSource
            ? new self($this->extractor->withPlaces(), $this->limit, $this->offset, $columns, $this->conditions)
            : null;
    }

    /** All that the source has. */
    public function sourceSchema(): Schema
    {
        return $this->schema ??= $this->extractor->schema();
    }

    public function schema(): Schema
    {
        $columns = $this->columns;

        return $columns === null ? $this->sourceSchema() : Projection::prune($this->sourceSchema(), $columns)->output();
    }

    /** @return list<ScalarFunction> the conditions that no filter further on stands for */
    public function exactConditions(): array
    {
        return [
            ...$this->rowConditions(),
            ...$this->functions(
                static fn(PushedCondition $condition): bool => $condition->placement === ConditionPlacement::paths,
            ),
        ];
    }

    public function pathFilter(): ?PartitionFilter
    {
        $paths = $this->pathConditions();

        return $paths === [] ? null : new PartitionFilter($paths, $this->sourceSchema());
    }

    /** @return list<ScalarFunction> the conditions that go to the listing */
    private function pathConditions(): array
    {
        return $this->functions(static fn(PushedCondition $condition): bool => !$condition->placement->readsBody());
    }

    /** @return list<ScalarFunction> the conditions that each row has to be tested for right after the source */
    public function rowConditions(): array
    {
        return $this->functions(static fn(PushedCondition $condition): bool => in_array(
            $condition->placement,
            [ConditionPlacement::rows, ConditionPlacement::pathsThenRows],
            true,
        ));
    }

    /** @return list<ScalarFunction> the conditions on body columns, by which the source may skip data */
    private function bodyConditions(): array
    {
        return $this->functions(static fn(PushedCondition $condition): bool => $condition->placement->readsBody());
    }

    public function details(): array
    {
        return [
            'Extractor: ' . Expressions::shortName($this->extractor),
            ...($this->extractor instanceof FileSource ? ["Source: {$this->extractor->uri()}"] : []),
            ...$this->pushedDetails(),
        ];
    }

    /** @return list<string> */
    private function pushedDetails(): array
    {
        $paths = $this->pathConditions();
        $moved = $this->functions(
            static fn(PushedCondition $condition): bool => $condition->placement !== ConditionPlacement::pathsOnly,
        );

        return [
            ...($this->limit === null ? [] : ["Limit: {$this->limit}"]),
            ...($this->offset === 0 ? [] : ["Offset: {$this->offset}"]),
            ...(
                $this->columns === null
                    ? []
                    : ['Columns: ' . ($this->columns === [] ? 'none' : implode(', ', $this->columns))]
            ),
            ...(
                $paths === []
                    ? []
                    : ['Files: ' . Expressions::print(count($paths) === 1 ? $paths[0] : new All(...$paths))]
            ),
            ...array_map(
                static fn(ScalarFunction $function): string => 'Filter: ' . Expressions::print($function),
                $moved,
            ),
        ];
    }

    /**
     * @param Closure(PushedCondition): bool $test
     * @return list<ScalarFunction>
     */
    private function functions(Closure $test): array
    {
        return array_map(
            static fn(PushedCondition $condition): ScalarFunction => $condition->function,
            array_values(array_filter($this->conditions, $test)),
        );
    }
}
