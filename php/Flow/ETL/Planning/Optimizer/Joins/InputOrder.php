<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer\Joins;

use Flow\ETL\Planning\Logical\Estimates;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Aggregate;
use Flow\ETL\Planning\Logical\SourceRows;

/**
 * Chooses the order in which the inputs of a run of joins are read, and which of them filter which. Small and filtered
 * inputs go first, counting on the filters that each gets from those before it.
 *
 * @internal
 *
 * @type Offer = array{string, int, string}
 * @type Choice = array{input: int, filters: list<Offer>, rows: float, work: float, share: float}
 */
final class InputOrder
{
    /** Keys are passed only to an input whose sources have this many rows for each of them. */
    public const ROWS_PER_KEY = 2;

    /** An input that nothing has filtered is less likely to filter others, so it counts as this much larger. */
    private const UNFILTERED = 2;

    /** The later of them have been filtered by the earlier ones, so further filters would add little. */
    private const FILTERS_PER_COLUMN = 2;

    /** @var array<int, list<Offer>> by input, in order: its column, and the input and the column that filter it */
    public array $filters = [];

    /** @var array<int, int> by input, the rows that its sources look at */
    public readonly array $scanned;

    /** @var array<int, Choice> the inputs so far that can give keys */
    private array $givers = [];

    /** @var array<int, bool> */
    private readonly array $isMovable;

    public function __construct(
        JoinGraph $graph,
        private readonly Estimates $estimates,
        private readonly int $fewestRows,
    ) {
        $this->scanned = array_map(SourceRows::below(...), $graph->inputs);
        $this->isMovable = array_map(Effects::allowAnyTime(...), $graph->inputs);
        $offers = array_map($graph->filtersOf(...), array_keys($graph->inputs));

        for ($open = $graph->inputs; $open !== [];) {
            $choices = [];

            foreach ($open as $input => $plan) {
                $choices[] = $this->choice($input, $plan, $offers[$input]);
            }

            $next = self::best($choices);
            $this->filters[$next['input']] = $next['filters'];
            unset($open[$next['input']]);

            // A right side that cannot run early has still run before the leftmost input starts in its turn.
            if ($next['input'] > 0 || $this->isMovable[0] && !$this->waitsForTurn($next['filters'])) {
                $this->givers[$next['input']] = $next;
            }
        }

        $this->dropNeedless();
    }

    /**
     * Of the filtered inputs, the one that is least work goes first, since the others gain more by waiting for keys.
     *
     * @param non-empty-list<Choice> $choices
     * @return Choice
     */
    private static function best(array $choices): array
    {
        [$filtered, $whole] = [null, null];

        foreach ($choices as $choice) {
            if ($choice['share'] < 1.0) {
                $filtered = $choice['work'] <= ($filtered['work'] ?? INF) ? $choice : $filtered;
            } else {
                $whole = $choice['rows'] <= ($whole['rows'] ?? INF) ? $choice : $whole;
            }
        }

        return $whole !== null && ($whole['rows'] * self::UNFILTERED) < ($filtered['rows'] ?? INF)
            ? $whole
            : $filtered ?? $choices[0];
    }

    /**
     * @param list<Offer> $offers
     * @return Choice
     */
    private function choice(int $input, LogicalPlan $plan, array $offers): array
    {
        $filters = $this->accepted($input, $offers);
        $passed = min([1.0, ...array_map(fn(array $filter): float => $this->givers[$filter[1]]['share'], $filters)]);
        // A right side of unknown size is held anyway, and is mostly small.
        $weight = $input > 0 && $this->scanned[$input] >= SourceRows::UNKNOWN ? 0.0 : $passed;
        $work = $plan;

        for ($part = $plan; $part->node instanceof Node; $part = $part->inputs[0]) {
            $work = $part->node instanceof Aggregate ? $part->inputs[0] : $work;
        }

        return [
            'input' => $input,
            'filters' => $filters,
            'rows' => $this->estimates->count($plan) * $weight,
            'work' => $this->estimates->count($work) * $weight,
            'share' => $this->estimates->share($plan) * $passed,
        ];
    }

    /**
     * @param list<Offer> $offers
     * @return list<Offer> those that leave the least come first
     */
    private function accepted(int $input, array $offers): array
    {
        $offers = array_filter(
            $offers,
            fn(array $offer): bool => (
                isset($this->givers[$offer[1]])
                && ($input === 0 || $this->isMovable[$offer[1]])
                && ($this->fewestRows === 0 || $this->scanned[$input] >= self::worthwhileRows($this->givers[$offer[1]]))
            ),
        );
        $places = array_flip(array_keys($this->givers));
        usort(
            $offers,
            fn(array $first, array $second): int => (
                [$this->givers[$first[1]]['share'], $places[$second[1]]] <=> [
                    $this->givers[$second[1]]['share'],
                    $places[$first[1]],
                ]
            ),
        );
        [$accepted, $counts] = [[], []];

        foreach ($offers as $offer) {
            $counts[$offer[0]] = ($counts[$offer[0]] ?? 0) + 1;
            array_push($accepted, ...$counts[$offer[0]] <= self::FILTERS_PER_COLUMN ? [$offer] : []);
        }

        return $accepted;
    }

    /**
     * The fewest rows that its keys may be worth testing. Filters often leave far less than they are taken to.
     *
     * @param Choice $giver
     */
    private static function worthwhileRows(array $giver): float
    {
        return $giver['share'] < 1.0 ? $giver['rows'] / self::UNFILTERED : $giver['rows'] * self::ROWS_PER_KEY;
    }

    /** A small input is worth filtering only if it passes its keys on to a large one. */
    private function dropNeedless(): void
    {
        $gives = [];

        foreach (array_reverse($this->filters, true) as $input => $filters) {
            if ($this->scanned[$input] < $this->fewestRows && !isset($gives[$input])) {
                $this->filters[$input] = [];
            } else {
                $gives += array_fill_keys(array_map(static fn(array $filter): int => $filter[1], $filters), true);
            }
        }
    }

    /** @param list<Offer> $filters */
    private function waitsForTurn(array $filters): bool
    {
        return array_filter($filters, fn(array $filter): bool => !$this->isMovable[$filter[1]]) !== [];
    }
}
