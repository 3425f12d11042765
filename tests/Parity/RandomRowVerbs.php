<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\Values\Schema;

/** The verbs that pick rows or columns, or compute a column. */
final class RandomRowVerbs
{
    public function __construct(
        private readonly Dice $dice,
        private readonly RandomExpressions $expressions,
        private readonly Schema $schema,
        private readonly string $fresh,
    ) {}

    /** @return list<array{string, list<Part>}> */
    public function verb(): array
    {
        [$dice, $expressions, $names] = [$this->dice, $this->expressions, $this->schema->names()];
        $target = Part::constant($dice->chance(25) ? $dice->pick($names) : $this->fresh);
        $filter = static fn() => ['filter', [$expressions->condition(2)]];
        $withColumn = static fn() => ['withColumn', [$target, $expressions->any()]];

        return [$dice->pick([
            $filter,
            $filter,
            $withColumn,
            $withColumn,
            static fn() => ['filters', [Part::list([$expressions->condition(0), $expressions->condition(0)])]],
            static fn() => ['withColumns', [Part::list([Part::dsl('with_column', $target, $expressions->any())])]],
            static fn() => ['select', array_map(Part::constant(...), $dice->some($names, 5))],
            fn() => [
                'select',
                [
                    Part::list(array_map(Part::constant(...), $dice->some($names, 5))),
                    $expressions->any()->then('as', Part::constant($this->fresh)),
                ],
            ],
            static fn() => [
                'sortBy',
                [$expressions->number(1)->then($dice->pick(['asc', 'desc'])), Part::constant($dice->pick($names))],
            ],
            static fn() => ['withColumn', [$target, $expressions->path()]],
            static fn() => ['drop', [Part::constant(count($names) > 1 ? $dice->pick($names) : 'absent')]],
            fn() => ['rename', [Part::constant($dice->pick($names)), Part::constant($this->fresh)]],
            static fn() => ['limit', [Part::constant($dice->pick([0, 1, 5, 20, 50, 1000]))]],
            static fn() => ['offset', [Part::constant($dice->pick([1, 3, 20]))]],
        ])()];
    }
}
