<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\API\Config\ConfigBuilder;
use Flow\ETL\API\DataFrame;
use Flow\ETL\Functions\BuiltinFunction;

use function Flow\ETL\DSL\count_distinct;
use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\first;
use function Flow\ETL\DSL\from_all;
use function Flow\ETL\DSL\join_on;
use function Flow\ETL\DSL\lit;
use function Flow\ETL\DSL\max;
use function Flow\ETL\DSL\ref;
use function Flow\ETL\DSL\sum;

/** A query over several tables whose keys meet, with verbs between the joins. A column's last letter is its kind. */
final class RandomJoinGraph
{
    private Dice $dice;

    private ConfigBuilder $config;

    private int $names;

    /** @var list<DataFrame> those that a join may take again */
    private array $frames;

    private bool $hidesOrder;

    public function __construct(
        private readonly int $seed,
        private readonly RandomTables $tables,
    ) {}

    /** @param bool $hidesOrder whether to leave out the verbs whose rows depend on the order of their input */
    public function frame(ConfigBuilder $config, bool $hidesOrder = false): DataFrame
    {
        [$this->dice, $this->config, $this->hidesOrder] = [new Dice($this->seed), $config, $hidesOrder];
        [$this->names, $this->frames] = [0, []];
        $frame = $this->joins($this->dice->between(1, 4), 0);

        foreach (range(0, $this->dice->between(0, 2)) as $_) {
            $frame = $this->verb($frame, $this->dice->pick([
                'group',
                'group',
                'sort',
                'top',
                'filter',
                'select',
                'limit',
            ]));
        }

        return $frame;
    }

    private function joins(int $count, int $depth): DataFrame
    {
        $frame = $this->input($depth);

        while ($count-- > 0) {
            $right = $this->dice->chance(15) ? $this->again($frame) : $this->input($depth);
            $frame = $this->verbs($this->join($frame, $right), 30);
        }

        return $frame;
    }

    private function input(int $depth): DataFrame
    {
        $frame = match (true) {
            $depth < 1 && $this->dice->chance(12) => $this->joins(1, $depth + 1),
            $this->dice->chance(12) => $this->read(from_all(
                $this->tables->any($this->dice),
                $this->tables->any($this->dice),
            )),
            default => $this->read($this->tables->any($this->dice)),
        };

        return $this->frames[] = $this->verbs($frame, 30);
    }

    private function again(DataFrame $left): DataFrame
    {
        $frame = $this->dice->pick([...$this->frames, $left]);

        return $this->dice->chance(60) ? $this->verb($frame, 'group') : $frame;
    }

    private function read(mixed $source): DataFrame
    {
        return data_frame($this->config)->read($source);
    }

    private function join(DataFrame $left, DataFrame $right): DataFrame
    {
        $keys = [];

        foreach ($this->dice->some($left->schema()->names(), 3) as $name) {
            $alike = array_filter(
                $right->schema()->names(),
                static fn(string $other): bool => $other[-1] === $name[-1],
            );

            if ($alike !== [] && ($keys === [] || $this->dice->chance(30))) {
                $keys[$name] = $this->dice->pick($alike);
            }
        }

        $prefix = 'r' . $this->names++ . '_';
        $type = $this->dice->pick([
            'inner',
            'inner',
            'inner',
            'inner',
            'left',
            'left',
            'left_semi',
            'left_anti',
            'right',
            'full',
        ]);

        if (count($keys) > 1 && $this->dice->chance(60)) {
            return $this->beyondKeys($left, $right, $keys, $prefix, $type);
        }

        return $keys === []
            ? $left->crossJoin($right->aggregate(max($right->schema()->names()[0])), $prefix)->rename(
                $prefix . $right->schema()->names()[0] . '_max',
                $prefix . $right->schema()->names()[0],
            )
            : $left->join($right, join_on($keys, $prefix), $type);
    }

    /** @param array<string, string> $keys the last of which becomes something else than a key */
    private function beyondKeys(DataFrame $left, DataFrame $right, array $keys, string $prefix, string $type): DataFrame
    {
        [$name, $other] = [array_key_last($keys), array_pop($keys)];
        $operator = $this->dice->pick(['as of', 'as of', 'set', 'equals', 'same', 'notEquals', 'lessThan']);

        return match (true) {
            $operator === 'set' => $left->select(array_key_first($keys), $name)->{$this->dice->pick([
                'union',
                'except',
                'intersect',
            ])}($right->select(ref(reset($keys))->as(array_key_first($keys)), ref($other)->as($name))),
            // Which of two right rows with one time matches depends on their order.
            $operator === 'as of' => $left->joinAsOf(
                $this->hidesOrder ? $right->sortBy($right->schema()->names()) : $right,
                [$name => $other],
                $keys,
                $prefix,
            ),
            default => $left->join(
                $right,
                join_on([...$keys, ref($name)->{$operator}(ref($prefix . $other))], $prefix),
                $type,
            ),
        };
    }

    private function verbs(DataFrame $frame, int $percent): DataFrame
    {
        while ($this->dice->chance($percent)) {
            $frame = $this->verb($frame, $this->dice->pick([
                ...['filter', 'filter', 'filter', 'filter', 'or', 'copy', 'compute', 'rename', 'select'],
                ...['group', 'distinct', 'sort', 'limit', 'offset'],
            ]));
        }

        return $frame;
    }

    private function verb(DataFrame $frame, string $verb): DataFrame
    {
        $names = $frame->schema()->names();
        [$column, $some, $new] = [$this->dice->pick($names), $this->dice->some($names, 2), 'c' . $this->names++];
        $numbers = array_values(array_filter($names, static fn(string $name): bool => $name[-1] === 'i'));
        $number = $numbers === [] ? null : $this->dice->pick($numbers);
        $sorted = fn(): DataFrame => $frame->sortBy(array_map(fn(string $name) => $this->dice->chance(50)
            ? ref($name)->desc()
            : ref($name), $some));

        if ($this->hidesOrder && in_array($verb, ['top', 'limit', 'offset', 'distinct'], true)) {
            return $frame;
        }

        return match ($verb) {
            'filter' => $frame->filter($this->condition($names)),
            'or' => $frame->filter($this->condition($names)->and($this->condition($names))->or($this->condition(
                $names,
            )->and($this->condition($names)))),
            'copy' => $frame->withColumn($new . $column[-1], ref($column)),
            // It may fail on a zero.
            'compute' => $number === null
                ? $frame
                : $frame->withColumn($this->dice->pick([
                    $number,
                    "{$new}i",
                ]), lit(40)->mod(ref($number)->plus($this->dice->pick([0, 1, 1, 1])))),
            'rename' => $frame->rename($column, $new . $column[-1]),
            'select' => $frame->select(...$this->dice->some($names, 5)),
            'group' => $frame
                ->groupBy($some)
                ->aggregate($this->dice->pick([
                    count_distinct(ref($column)->as("{$new}i")),
                    max(ref($column)->as($new . $column[-1])),
                    $number === null ? count_distinct(ref($column)->as("{$new}i")) : sum(ref($number)->as("{$new}i")),
                    $this->hidesOrder
                        ? max(ref($column)->as($new . $column[-1]))
                        : first(ref($column)->as($new . $column[-1])),
                ])),
            'distinct' => $frame->dropDuplicates(...$some),
            'sort' => $sorted(),
            'top' => $sorted()->limit($this->dice->between(1, 9)),
            'limit' => $frame->limit($this->dice->between(4, 30)),
            'offset' => $frame->offset($this->dice->between(1, 2)),
        };
    }

    /** @param list<string> $names */
    private function condition(array $names): BuiltinFunction
    {
        $name = $this->dice->pick($names);
        $value = lit(RandomTables::value($name, $this->dice->between(2, RandomTables::VALUES - 3)));

        return match ($this->dice->between(1, 7)) {
            1 => ref($name)->equals($value),
            2 => ref($name)->notEquals($value),
            3, 4 => ref($name)->lessThan($value),
            5 => ref($name)->greaterThan($value),
            6 => ref($name)->isNotNull(),
            7 => ref($name)->isNull()->or(ref($name)->greaterThan($value)),
        };
    }
}
