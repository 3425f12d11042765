<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Physical;

use Flow\ETL\Functions\Batch;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Layout\Listing\PathFilter;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;

/** @internal */
final class PartitionFilter implements PathFilter
{
    /** @var list<ScalarFunction> */
    private readonly array $conditions;

    /** @param list<ScalarFunction> $conditions */
    public function __construct(array $conditions, Schema $source)
    {
        $this->conditions = array_map(static fn(ScalarFunction $condition): ScalarFunction => Expressions::bind(
            $condition,
            $source,
        ), $conditions);
    }

    public function columns(): array
    {
        return array_map(
            static fn(ScalarFunction $condition): array => Expressions::columns($condition) ?? [],
            $this->conditions,
        );
    }

    public function matches(int $conjunct, Rows $partitions): array
    {
        $matches = [];

        while (count($matches) < $partitions->count()) {
            $batch = new Batch($partitions->drop(count($matches)), new PhpBackend());

            /** @var ?bool $answer */
            foreach ($batch->cut($batch->evaluate($this->conditions[$conjunct])) as $answer) {
                $matches[] = $answer === true;
            }

            // The condition failed here. The path is kept, and its rows raise the error if they reach the filter.
            if (count($matches) < $partitions->count()) {
                $matches[] = true;
            }
        }

        return $matches;
    }
}
