<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Tests\Parity\User\SameRightSide;
use Flow\Types\Type;

use function Flow\ETL\DSL\data_frame;
use function Flow\ETL\DSL\definition_from_type;
use function Flow\ETL\DSL\from_array;
use function Flow\ETL\DSL\schema;

/** A join or a set operation with a second random frame, as one verb of a random pipeline. */
final class RandomJoins
{
    public function __construct(
        private readonly Dice $dice,
        private readonly RandomValues $values,
        private readonly Schema $left,
        private readonly string $prefix,
    ) {}

    public function verb(): array
    {
        return $this->dice->pick([
            fn() => $this->join('join'),
            fn() => $this->join('join'),
            $this->onCondition(...),
            $this->onCondition(...),
            $this->asOf(...),
            $this->set(...),
            $this->set(...),
        ])();
    }

    public function each(): array
    {
        return $this->join('joinEach');
    }

    private function join(string $verb): array
    {
        $dice = $this->dice;
        $types = RandomValues::allTypes();
        $columns = [];
        $conditions = [];
        $isPrefixed = $dice->chance(40);

        $paths = RandomExpressions::paths($this->left);
        $keys = [...$this->left->all(), ...array_map(definition_from_type(...), array_keys($paths), $paths)];

        foreach ($dice->some($keys, $dice->pick([1, 1, 2, 3])) as $position => $key) {
            $name = $dice->chance(60) && !isset($paths[$key->name()]) ? $key->name() : "{$this->prefix}_key{$position}";
            $columns[$name] = $this->alike($key->type());
            $conditions[] = Part::dsl(
                $dice->pick(['equal', 'equal', 'equal', 'identical']),
                Part::constant($key->name()),
                Part::constant($name),
            );
        }

        foreach ($dice->some(array_keys($types), 3) as $name) {
            $columns[$isPrefixed ? $name : "{$this->prefix}_{$name}"] ??= $types[$name];
        }

        if ($verb === 'join' && $dice->chance(10)) {
            return [['crossJoin', [$this->frame($columns, $dice->between(0, 4)), Part::constant("{$this->prefix}_")]]];
        }

        return [[
            $verb,
            [
                $this->frame($columns, $dice->pick([0, 1, 4, 12, 12, 30]), isFactory: $verb === 'joinEach'),
                Part::dsl(
                    'join_on',
                    Part::dsl($dice->chance(15) ? 'compare_any' : 'compare_all', ...$conditions),
                    Part::constant($isPrefixed ? "{$this->prefix}_" : ''),
                ),
                Part::constant($dice->pick(JoinType::cases())),
            ],
        ]];
    }

    private function onCondition(): array
    {
        [$dice, $columns, $comparisons] = [$this->dice, [], []];

        foreach (range(0, $dice->between(0, 2)) as $position) {
            $column = $dice->pick($this->left->all());
            $columns["v{$position}"] = $this->alike($column->type());

            if (
                in_array(
                    ColumnKind::of($column->type()),
                    [ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal],
                    true,
                )
                && $dice->chance(30)
            ) {
                $comparisons[] = Part::ref($column->name())
                    ->then('minus', Part::ref("{$this->prefix}_v{$position}"))
                    ->then('abs')
                    ->then($dice->pick(['lessThan', 'lessThanEqual']), Part::constant($dice->pick([1, 2.5, 40])));

                continue;
            }

            $comparisons[] = Part::ref($column->name())->then($dice->pick([
                'equals',
                'same',
                'notEquals',
                'lessThan',
                'lessThanEqual',
                'greaterThan',
                'greaterThanEqual',
            ]), Part::ref("{$this->prefix}_v{$position}"));
        }

        $right = $this->frame($columns, $dice->pick([0, 1, 4, 12, 12]));

        if ($dice->chance(50)) {
            $both = schema(
                ...$this->left->all(),
                ...array_map(fn(Definition $column) => $column->rename(
                    "{$this->prefix}_{$column->name()}",
                ), $right->value->schema()->all()),
            );
            $comparisons[] = (new RandomExpressions($dice, $this->values, $both))->condition(1);
        }

        $condition = Part::dsl($dice->chance(25) ? 'any' : 'all', ...$comparisons);

        return [[
            'join',
            [
                $right,
                Part::dsl('join_on', $condition, Part::constant("{$this->prefix}_")),
                Part::constant($dice->pick(JoinType::cases())),
            ],
        ]];
    }

    private function asOf(): array
    {
        $named = $this->dice->some($this->left->all(), 2);
        $names = array_map(static fn(Definition $column) => Part::constant($column->name()), $named);
        $columns = [$this->dice->pick($this->left->names()) => $this->dice->pick(RandomValues::allTypes())];

        foreach ($named as $column) {
            $columns[$column->name()] = $this->alike($column->type());
        }

        return [[
            'joinAsOf',
            [
                $this->frame($columns, $this->dice->pick([0, 4, 12, 30])),
                $names[0],
                Part::list(array_slice($names, 1)),
                Part::constant($this->dice->chance(30) ? "{$this->prefix}_" : ''),
                Part::constant("_{$this->prefix}"),
            ],
        ]];
    }

    /** On few columns, so that rows meet. */
    private function set(): array
    {
        $verb = $this->dice->pick(['union', 'unionByName', 'except', 'intersect', 'distinct']);
        [$kept, $columns] = [$this->dice->some($this->left->all(), $this->dice->pick([1, 2, 5])), []];

        foreach ($kept as $position => $column) {
            $columns[$this->dice->chance(80) ? $column->name() : "{$this->prefix}_{$position}"] = $this->alike(
                $column->type(),
            );
        }

        return [
            ['select', array_map(static fn(Definition $column) => Part::constant($column->name()), $kept)],
            [$verb, $verb === 'distinct' ? [] : [$this->frame($columns, $this->dice->pick([0, 4, 12, 30]))]],
        ];
    }

    private function alike(Type $type): Type
    {
        return $this->dice->chance(75) ? $type : RandomValues::allTypes()[$this->dice->pick(self::neighbours($type))];
    }

    /** @return list<string> the types that a key of this one is likely to be compared with */
    private static function neighbours(Type $type): array
    {
        return match (ColumnKind::of($type)) {
            ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal => ['int', 'float', 'price', 'wide'],
            ColumnKind::Date, ColumnKind::DateTime => ['day', 'moment', 'local'],
            default => ['nothing', 'text'],
        };
    }

    /** @param array<string, Type> $columns */
    private function frame(array $columns, int $count, bool $isFactory = false): Part
    {
        $schema = schema(...array_map(
            fn($name, $type) => definition_from_type(
                (string) $name,
                $type,
                ColumnKind::of($type) === ColumnKind::Null || $this->dice->chance(75),
            ),
            array_keys($columns),
            $columns,
        ));
        $source = from_array($this->values->rows($schema, $count), $schema)->withBatchSize($this->dice->pick([
            3,
            1000,
        ]));

        return new Part(
            $isFactory ? new SameRightSide($source) : data_frame()->read($source),
            "frame({$count} rows of {$schema->toString()})",
        );
    }
}
