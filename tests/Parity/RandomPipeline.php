<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Values\Column\ColumnKind;
use Flow\ETL\Values\NullsOrder;
use Flow\ETL\Values\Schema;

/** A random chain of verbs, which can be put on any frame. A new verb is one more entry in `verb()`. */
final class RandomPipeline
{
    /** @var list<array{string, list<Part>}> */
    private array $calls = [];

    /** Whether floats are aggregated, so that their last bits may differ between backends. */
    public bool $sumsFloats = false;

    public function __construct(
        private readonly Dice $dice,
        private readonly RandomValues $values,
        DataFrame $source,
    ) {
        for ($left = $dice->between(0, 6); $left > 0; $left--) {
            $before = $this->calls;

            try {
                array_push($this->calls, ...$this->verb($this->apply($source)->schema()));
                $this->apply($source)->schema();
            } catch (Exception) {
                // Planning errors come from code that both backends share, so few cases are spent on them.
                if ($dice->chance(5)) {
                    return;
                }

                $this->calls = $before;
            }
        }
    }

    public function apply(DataFrame $frame): DataFrame
    {
        return $this->chain(new Part($frame, ''))->value;
    }

    public function toString(DataFrame $frame): string
    {
        return str_replace(')->', ")\n    ->", $this->chain(new Part($frame, ''))->text);
    }

    private function chain(Part $frame): Part
    {
        foreach ($this->calls as [$method, $arguments]) {
            $frame = $frame->then($method, ...$arguments);
        }

        return $frame;
    }

    private function verb(Schema $schema): array
    {
        $dice = $this->dice;
        $names = $schema->names();
        $expressions = new RandomExpressions($dice, $this->values, $schema);
        $fresh = 'c' . count($this->calls);
        $filter = static fn() => [['filter', [$expressions->condition(2)]]];
        $withColumn = static fn() => [[
            'withColumn',
            [Part::constant($dice->chance(25) ? $dice->pick($names) : $fresh), $expressions->any()],
        ]];

        return $dice->pick([
            $filter,
            $filter,
            $withColumn,
            $withColumn,
            static fn() => [['select', array_map(Part::constant(...), $dice->some($names, 5))]],
            static fn() => [['drop', [Part::constant(count($names) > 1 ? $dice->pick($names) : 'absent')]]],
            static fn() => [['rename', [Part::constant($dice->pick($names)), Part::constant($fresh)]]],
            static fn() => [['limit', [Part::constant($dice->pick([0, 1, 5, 20, 50, 1000]))]]],
            static fn() => [['offset', [Part::constant($dice->pick([1, 3, 20]))]]],
            fn() => $this->sort($names),
            ...array_fill(0, 3, (new RandomChaining($dice, $expressions, $schema, $fresh))->verb(...)),
            ...array_fill(0, 2, (new RandomJoins($dice, $this->values, $schema, $fresh))->verb(...)),
            fn() => [...$this->sort($names), ['limit', [Part::constant($dice->between(1, 12))]]],
            fn() => $this->aggregate($schema),
            ...array_fill(0, 4, (new RandomReshaping($dice, $this->values, $schema, $fresh, $this))->verb(...)),
            fn() => $this->aggregate($schema),
        ])();
    }

    private function sort(array $names): array
    {
        $order = fn($name) => Part::ref($name)->then(
            $this->dice->pick(['asc', 'desc']),
            Part::constant($this->dice->pick(NullsOrder::cases())),
        );

        return [['sortBy', [Part::list(array_map($order, $this->dice->some($names, 3)))]]];
    }

    private function aggregate(Schema $schema): array
    {
        $keys = $this->dice->chance(20) ? [] : $this->dice->some($schema->names(), 2);
        $aggregations = $this->dice->chance(40) ? [Part::dsl('count')] : [];

        foreach ($this->dice->some($schema->all(), 4) as $column) {
            $kind = ColumnKind::of($column->type());
            $function = $this->dice->pick([
                'count',
                'first',
                'last',
                ...($kind->isNested() ? [] : ['min', 'max']),
                ...(
                    in_array($kind, [ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal], true)
                        ? ['sum', 'sum', 'sum', 'average', 'average']
                        : []
                ),
            ]);
            $this->sumsFloats =
                $this->sumsFloats || $kind === ColumnKind::Float && ($function === 'sum' || $function === 'average');
            $aggregations[] = Part::dsl($function, Part::ref($column->name()));
        }

        return [['groupBy', [Part::list(array_map(Part::constant(...), $keys))]], ['aggregate', $aggregations]];
    }
}
