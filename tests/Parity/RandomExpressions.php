<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use DateTimeInterface;
use Flow\ETL\Foundation\Calculator\Rounding;
use Flow\ETL\Functions\Between\Boundary;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Tests\Parity\User\Fingerprint;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Types;

/** Expressions over a schema's columns. Comparisons and arithmetic nest here, and RandomFunctions has the rest. */
final class RandomExpressions
{
    private const NUMBERS = [ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal];
    public const COMPARISONS = [
        'equals',
        'notEquals',
        'same',
        'notSame',
        'lessThan',
        'lessThanEqual',
        'greaterThan',
        'greaterThanEqual',
    ];

    public function __construct(
        private readonly Dice $dice,
        private readonly RandomValues $values,
        private readonly Schema $schema,
    ) {}

    public function any(): Part
    {
        $functions = new RandomFunctions($this->dice, $this);

        return $this->dice->pick([
            fn() => $this->number(2),
            ...array_fill(0, 6, $functions->any(...)),
            fn() => $this->number(1),
            fn() => $this->condition(1),
            fn() => Part::ref($this->column()->name()),
            fn() => Part::dsl('lit', $this->constant($this->column())),
            static fn() => $functions->call('->cast'),
            $this->usersOwn(...),
        ])();
    }

    public function condition(int $depth): Part
    {
        $dice = $this->dice;

        if ($depth > 0 && $dice->chance(50)) {
            return (
                $dice->chance(15)
                    ? Part::dsl('not', $this->condition($depth - 1))
                    : $this->condition($depth - 1)->then($dice->pick([
                        'and',
                        'or',
                        'or',
                        'andNot',
                        'orNot',
                    ]), $this->condition($depth - 1))
            );
        }

        $column = $this->column();
        $ref = Part::ref($column->name());

        return $dice->pick([
            fn() => $ref->then($dice->pick(self::COMPARISONS), $this->constant($column)),
            fn() => $ref->then(
                $dice->pick(['notEquals', 'greaterThanEqual', 'lessThanEqual']),
                $this->constant($column),
            ),
            fn() => $ref->then(
                $dice->pick(self::COMPARISONS),
                Part::ref($this->column($dice->chance(85) ? [ColumnKind::of($column->type())] : null)->name()),
            ),
            fn() => $this->number(1)->then($dice->pick(self::COMPARISONS), $this->number(0)),
            fn() => $ref->then(
                'between',
                $this->constant($column),
                $this->constant($column),
                Part::constant($dice->pick(Boundary::cases())),
            ),
            fn() => $ref->then('isIn', Part::list([
                $this->constant($column),
                $this->constant($column),
                $this->constant($column),
            ])),
            (new RandomFunctions($dice, $this))->condition(...),
            static fn() => $ref->then($dice->pick(['isNull', 'isNotNull', 'isNotNull', 'isTrue', 'isFalse'])),
            fn() => Part::ref($this->column([ColumnKind::String])->name())->then(
                'startsWith',
                Part::constant($dice->pick(['', 'a', "\xff"])),
            ),
        ])();
    }

    public function number(int $depth): Part
    {
        $dice = $this->dice;

        if ($depth === 0) {
            return (
                $dice->chance(70)
                    ? Part::ref($this->column(self::NUMBERS)->name())
                    : Part::dsl('lit', Part::constant($dice->pick([1, 2, -3, 0.5, 1.25, null])))
            );
        }

        return $dice->pick([
            fn() => $this->number($depth - 1)->then(
                $dice->pick(['plus', 'minus', 'multiply']),
                $this->number(0),
                Part::constant($dice->chance(5)),
            ),
            fn() => $this->number(0)->then($dice->pick([
                'plus',
                'minus',
                'multiply',
                'divide',
            ]), $this->number($depth - 1)),
            fn() => $this->number($depth - 1)->then(
                'divide',
                $dice->chance(50) ? Part::constant($dice->pick([3, -8, 1.19, '0.07', 1e-9])) : $this->number(0),
                Part::constant($dice->pick([0, 2, 2, 9, 30])),
                Part::constant($dice->pick([...Rounding::cases(), PHP_ROUND_HALF_ODD, null])),
            ),
            fn() => $this->number(0)->then(
                $dice->pick(['plus', 'multiply']),
                Part::dsl('when', $this->condition(0), Part::constant(0.15), $this->number(0)),
            ),
            fn() => Part::ref($this->column([ColumnKind::Integer])->name())->then(
                'mod',
                Part::constant($dice->between(1, 4)),
            ),
            fn() => $this->number(0)->then('power', Part::constant($dice->between(-1, 3))),
        ])();
    }

    public function path(): Part
    {
        $column = $this->column([ColumnKind::Structure, ColumnKind::Map, ColumnKind::List, ColumnKind::Json]);
        $type = $column->type();

        return Part::ref(
            "{$column->name()}."
                . $this->dice->pick($type instanceof StructureType ? array_keys($type->elements()) : ['0', '1', 'a']),
        );
    }

    /** The name of a column or, at times, a path into one. */
    public function key(): string
    {
        $paths = self::paths($this->schema);

        return $paths !== [] && $this->dice->chance(35)
            ? $this->dice->pick(array_keys($paths))
            : (string) $this->dice->pick($this->schema->names());
    }

    /** @return array<string, Type> a path into each nested column that has one, with the type that it leads to */
    public static function paths(Schema $schema): array
    {
        $paths = [];

        foreach ($schema->all() as $column) {
            $type = $column->type();
            $items = match (true) {
                $type instanceof StructureType => array_slice($type->elements(), 0, 1, true),
                $type instanceof MapType => ['a' => $type->value()],
                $type instanceof ListType => [$type->element()],
                default => [],
            };

            foreach ($items as $key => $item) {
                $paths["{$column->name()}.{$key}"] = Types::bare($item);
            }
        }

        return $paths;
    }

    /** A column of one of these kinds if there is one, else any. */
    public function column(?array $kinds = null): Definition
    {
        $fitting = array_filter($this->schema->all(), static fn($column) => in_array(
            ColumnKind::of($column->type()),
            $kinds ?? [],
            true,
        ));

        return $this->dice->pick($fitting === [] ? $this->schema->all() : $fitting);
    }

    public function constant(Definition $column): Part
    {
        $value = $this->dice->chance(4) ? null : $this->values->of($column->type());

        return Part::constant(
            $value instanceof DateTimeInterface && $this->dice->chance(40) ? $value->format('Y-m-d') : $value,
        );
    }

    private function usersOwn(): Part
    {
        $operands = Part::list(
            $this->dice->chance(30)
                ? []
                : [Part::ref($this->column([ColumnKind::String, ColumnKind::Integer])->name())],
        );

        return new Part(new Fingerprint($operands->value, rounds: true), "new Fingerprint({$operands->text})");
    }
}
