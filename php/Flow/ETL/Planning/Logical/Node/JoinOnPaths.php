<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Node;

use Flow\ETL\Functions\Reference\Path;
use Flow\ETL\Planning\Logical\CallSites;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Shorthand;
use Flow\ETL\Planning\Logical\Temporary;

/**
 * A join with a dot in the name of a key. Where no column has that name, it is a path, and gets a temporary column.
 *
 * @internal
 */
final class JoinOnPaths extends Shorthand
{
    public function __construct(
        private readonly Join $join,
    ) {}

    public function details(): array
    {
        return $this->join->details();
    }

    public function expand(array $inputs): LogicalPlan
    {
        $on = $this->join->on;
        $taken = [...$inputs[0]->schema()->names(), ...$inputs[1]->schema()->names()];
        [$sides, $held] = [[], [[], []]];

        foreach (['left', 'right'] as $side => $property) {
            $sides[$side] = $inputs[$side];
            $schema = $inputs[$side]->schema();

            /** @var string $key */
            foreach (array_unique(array_column($on->columnPairs(), $property)) as $key) {
                if (!$schema->has($key)) {
                    $held[$side][$key] = Temporary::name($key, $taken);
                    $taken[] = $held[$side][$key];
                    $sides[$side] = $sides[$side]->then(new WithColumn($held[$side][$key], Path::read($key, $schema)));
                }
            }
        }

        // The optimizer knows a frame that is used twice by its nodes.
        if ($held === [[], []]) {
            return new LogicalPlan(CallSites::inherit($this->join, $this), $inputs);
        }

        $join = CallSites::inherit(
            new Join($on->renamed($held[0], $held[1]), $this->join->type, $this->join->budget),
            $this,
        );
        $temporaries = [];

        foreach ($join->outputColumns($sides[0]->schema(), $sides[1]->schema()) as $column) {
            if (in_array($column->left, $held[0], true) || in_array($column->right, $held[1], true)) {
                $temporaries[] = $column->name;
            }
        }

        $plan = new LogicalPlan($join, [$sides[0], $sides[1]]);

        return $temporaries === [] ? $plan : $plan->then(new Drop($temporaries));
    }
}
